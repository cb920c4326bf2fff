using System.Buffers;
using System.Buffers.Binary;
using System.Security.Cryptography;

namespace TokenSigningBench.Pbkdf2;

/// <summary>
/// The steps of HMAC (RFC 2104) that PBKDF2 needs once per chain. Those of variable length are left to the framework.
/// </summary>
internal static class Hmac
{
    public const byte InnerPad = 0x36;
    public const byte OuterPad = 0x5c;

    private const int StackSaltBytes = 128;

    /// <summary>Fills a hash block with the key XOR the pad. A key longer than the block is hashed first.</summary>
    public static void PadKey(HashAlgorithmName hash, ReadOnlySpan<byte> password, byte pad, Span<byte> block)
    {
        block.Clear();
        if (password.Length > block.Length)
            Hash(hash, password, block);
        else
            password.CopyTo(block);

        foreach (ref var value in block)
            value ^= pad;
    }

    /// <summary>U₁ = HMAC(P, S ‖ INT(i)).</summary>
    public static void First(
        HashAlgorithmName hash,
        ReadOnlySpan<byte> password,
        ReadOnlySpan<byte> salt,
        int outputBlock,
        Span<byte> digest
    )
    {
        var length = salt.Length + sizeof(int);
        var rented = length > StackSaltBytes ? ArrayPool<byte>.Shared.Rent(length) : null;
        var message = (rented is null ? stackalloc byte[StackSaltBytes] : rented)[..length];
        salt.CopyTo(message);
        BinaryPrimitives.WriteInt32BigEndian(message[^sizeof(int)..], outputBlock + 1);
        Authenticate(hash, password, message, digest);

        CryptographicOperations.ZeroMemory(message);
        if (rented is not null)
            ArrayPool<byte>.Shared.Return(rented);
    }

    /// <summary>
    /// Fills a hash block with a digest and SHA's padding (FIPS 180-4, section 5.1).
    /// Every message after the first is one key block and one digest long, so the padding never changes.
    /// </summary>
    public static void PadDigest(ReadOnlySpan<byte> digest, Span<byte> block)
    {
        block.Clear();
        digest.CopyTo(block);
        block[digest.Length] = 0x80;
        BinaryPrimitives.WriteInt32BigEndian(block[^sizeof(int)..], (block.Length + digest.Length) * 8);
    }

    // .NET 8 has no call that takes the hash by its name and allocates nothing.
#pragma warning disable CA5350 // The caller chose SHA-1, and stored hashes use it.
    private static int Hash(HashAlgorithmName hash, ReadOnlySpan<byte> data, Span<byte> digest) =>
        hash.Name switch
        {
            "SHA1" => SHA1.HashData(data, digest),
            "SHA256" => SHA256.HashData(data, digest),
            "SHA384" => SHA384.HashData(data, digest),
            "SHA512" => SHA512.HashData(data, digest),
            _ => throw new ArgumentOutOfRangeException(nameof(hash)),
        };

    private static int Authenticate(
        HashAlgorithmName hash,
        ReadOnlySpan<byte> key,
        ReadOnlySpan<byte> message,
        Span<byte> digest
    ) =>
        hash.Name switch
        {
            "SHA1" => HMACSHA1.HashData(key, message, digest),
            "SHA256" => HMACSHA256.HashData(key, message, digest),
            "SHA384" => HMACSHA384.HashData(key, message, digest),
            "SHA512" => HMACSHA512.HashData(key, message, digest),
            _ => throw new ArgumentOutOfRangeException(nameof(hash)),
        };
#pragma warning restore CA5350
}
