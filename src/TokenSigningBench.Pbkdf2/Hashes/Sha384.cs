using System.Collections.Immutable;
using System.Security.Cryptography;

namespace TokenSigningBench.Pbkdf2.Hashes;

/// <summary>FIPS 180-4, sections 5.3.4 and 6.5.</summary>
internal readonly struct Sha384 : IHash<ulong>
{
    public static HashAlgorithmName Name => HashAlgorithmName.SHA384;

    public static int DigestBytes => 48;

    public static string Transform => "SHA512_Transform";

    // csharpier-ignore
    public static ImmutableArray<ulong> InitialState { get; } =
    [
        0xcbbb9d5dc1059ed8, 0x629a292a367cd507, 0x9159015a3070dd17, 0x152fecd8f70e5939,
        0x67332667ffc00b31, 0x8eb44a8768581511, 0xdb0c2e0d64f98fa7, 0x47b5481dbefa4fa4,
    ];

    public static ImmutableArray<ulong> RoundConstants => Sha512.RoundConstants;
}
