using System.Buffers.Binary;
using System.Security.Cryptography;
using TokenSigningBench.Crypto.Passwords;

namespace TokenSigningBench.Benchmarks.Suites;

/// <summary>
/// RFC 8018 over RFC 2104 as they are written: every HMAC hashes both key blocks again. For the survey only.
/// </summary>
internal static class TextbookPbkdf2
{
    public static byte[] Derive(Pbkdf2Scheme scheme, HashSetting setting, byte[] password, byte[] salt)
    {
        using var hash = IncrementalHash.CreateHash(scheme.Hash);
        var key =
            password.Length > scheme.BlockBytes ? CryptographicOperations.HashData(scheme.Hash, password) : password;
        byte[] Padded(int pad) =>
            [.. Enumerable.Range(0, scheme.BlockBytes).Select(i => (byte)(key.ElementAtOrDefault(i) ^ pad))];
        var (inner, outer, u) = (Padded(0x36), Padded(0x5c), new byte[scheme.HashBytes]);
        void Hmac(byte[] message)
        {
            hash.AppendData(inner);
            hash.AppendData(message);
            hash.GetHashAndReset(u);
            hash.AppendData(outer);
            hash.AppendData(u);
            hash.GetHashAndReset(u);
        }

        var output = new byte[scheme.Blocks(setting) * u.Length];
        for (var block = 0; block < scheme.Blocks(setting); block++)
        {
            byte[] first = [.. salt, 0, 0, 0, 0];
            BinaryPrimitives.WriteInt32BigEndian(first.AsSpan(salt.Length), block + 1);
            for (var iteration = 0; iteration < setting.Iterations; iteration++)
            {
                Hmac(iteration == 0 ? first : u);
                for (var i = 0; i < u.Length; i++)
                    output[(block * u.Length) + i] ^= u[i];
            }
        }

        return output[..setting.DerivedBytes];
    }
}
