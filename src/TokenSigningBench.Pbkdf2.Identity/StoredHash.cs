using System.Buffers.Binary;
using System.Security.Cryptography;

namespace TokenSigningBench.Pbkdf2.Identity;

/// <summary>
/// ASP.NET Core Identity's two layouts. V2: 0x00, salt, subkey; always HMAC-SHA1 and 1,000 iterations.
/// V3: 0x01; the PRF, the iterations and the salt's length as big-endian 32-bit numbers; salt; subkey.
/// </summary>
internal sealed record StoredHash(
    byte[] Bytes,
    HashAlgorithmName Algorithm,
    int Iterations,
    int SaltStart,
    int SaltLength
)
{
    private const int V3HeaderBytes = 13,
        SaltBytes = 16,
        SubkeyBytes = 32,
        ShortestSubkeyBytes = 16;
    private const int V2Bytes = 1 + SaltBytes + SubkeyBytes;

    // In the order of KeyDerivationPrf.
    private static readonly HashAlgorithmName[] Prfs =
    [
        HashAlgorithmName.SHA1,
        HashAlgorithmName.SHA256,
        HashAlgorithmName.SHA512,
    ];

    public bool IsV2 => Bytes[0] == 0;

    public Span<byte> Salt => Bytes.AsSpan(SaltStart, SaltLength);

    public Span<byte> Subkey => Bytes.AsSpan(SaltStart + SaltLength);

    /// <summary>Null for whatever Identity treats as malformed.</summary>
    public static StoredHash? Read(byte[] bytes)
    {
        if (bytes is [0, ..] && bytes.Length == V2Bytes)
            return new(bytes, HashAlgorithmName.SHA1, 1000, 1, SaltBytes);
        if (bytes is not [1, ..] || bytes.Length < V3HeaderBytes)
            return null;

        var prf = BinaryPrimitives.ReadUInt32BigEndian(bytes.AsSpan(1));
        var iterations = BinaryPrimitives.ReadInt32BigEndian(bytes.AsSpan(5));
        var saltLength = BinaryPrimitives.ReadInt32BigEndian(bytes.AsSpan(9));
        return
            prf < Prfs.Length
            && iterations > 0
            && saltLength >= SaltBytes
            && saltLength <= bytes.Length - V3HeaderBytes - ShortestSubkeyBytes
            ? new(bytes, Prfs[prf], iterations, V3HeaderBytes, saltLength)
            : null;
    }

    /// <summary>
    /// For V3 only, Identity calls it a mismatch when the password is not valid UTF-16 or the platform refuses the
    /// parameters.
    /// </summary>
    public bool IsMismatch(Exception error) => !IsV2 && error is ArgumentException or CryptographicException;

    public static StoredHash NewV2() => WithRandomSalt(new byte[V2Bytes]);

    public static StoredHash NewV3(int iterations)
    {
        var bytes = new byte[V3HeaderBytes + SaltBytes + SubkeyBytes];
        bytes[0] = 1;
        BinaryPrimitives.WriteInt32BigEndian(bytes.AsSpan(1), Array.IndexOf(Prfs, HashAlgorithmName.SHA512));
        BinaryPrimitives.WriteInt32BigEndian(bytes.AsSpan(5), iterations);
        BinaryPrimitives.WriteInt32BigEndian(bytes.AsSpan(9), SaltBytes);
        return WithRandomSalt(bytes);
    }

    private static StoredHash WithRandomSalt(byte[] bytes)
    {
        var hash = Read(bytes)!;
        RandomNumberGenerator.Fill(hash.Salt);
        return hash;
    }
}
