using System.Buffers;
using System.Buffers.Binary;
using System.Security.Cryptography;

namespace TokenSigningBench.Pbkdf2;

/// <summary>The steps of HMAC (RFC 2104) that PBKDF2 needs once per chain. Those of variable length are left to the framework.</summary>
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
            CryptographicOperations.HashData(hash, password, block);
        else
            password.CopyTo(block);

        foreach (ref var value in block)
            value ^= pad;
    }

    /// <summary>
    /// Fills a hash block with U₁ = HMAC(P, S ‖ INT(i)) and SHA's padding (FIPS 180-4, section 5.1).
    /// Every later message is also one key block and one digest long, so the padding never changes.
    /// </summary>
    public static void FirstMessage(HashAlgorithmName hash, Derivation derivation, int outputBlock, Span<byte> block)
    {
        var length = derivation.Salt.Length + sizeof(int);
        var rented = length > StackSaltBytes ? ArrayPool<byte>.Shared.Rent(length) : null;
        var message = (rented is null ? stackalloc byte[StackSaltBytes] : rented)[..length];
        derivation.Salt.CopyTo(message);
        BinaryPrimitives.WriteInt32BigEndian(message[^sizeof(int)..], outputBlock + 1);

        block.Clear();
        var digestBytes = CryptographicOperations.HmacData(hash, derivation.Password, message, block);
        block[digestBytes] = 0x80;
        BinaryPrimitives.WriteInt32BigEndian(block[^sizeof(int)..], (block.Length + digestBytes) * 8);

        CryptographicOperations.ZeroMemory(message);
        if (rented is not null)
            ArrayPool<byte>.Shared.Return(rented);
    }
}
