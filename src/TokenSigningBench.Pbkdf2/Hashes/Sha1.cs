using System.Collections.Immutable;
using System.Security.Cryptography;

namespace TokenSigningBench.Pbkdf2.Hashes;

/// <summary>FIPS 180-4, sections 5.3.1 and 4.2.1.</summary>
internal readonly struct Sha1 : IHash<uint>
{
    public static HashAlgorithmName Name => HashAlgorithmName.SHA1;

    public static int DigestBytes => 20;

    public static string Transform => "SHA1_Transform";

    public static ImmutableArray<uint> InitialState { get; } =
    [0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476, 0xc3d2e1f0];

    public static ImmutableArray<uint> RoundConstants { get; } = [0x5a827999, 0x6ed9eba1, 0x8f1bbcdc, 0xca62c1d6];
}
