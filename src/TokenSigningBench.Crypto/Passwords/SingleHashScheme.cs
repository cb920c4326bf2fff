using System.Security.Cryptography;
using Org.BouncyCastle.Security;

namespace TokenSigningBench.Crypto.Passwords;

/// <summary>
/// One hash of the password and any salt, as in LDAP's <c>{SSHA}</c> and <c>{MD5}</c>. The names are LDAP's.
/// </summary>
internal sealed class SingleHashScheme(string name, bool isSalted, HashAlgorithmName hash, string hexOfAbc)
    : CostlessScheme(name, $"{(isSalted ? "Salted" : "Unsalted")} {hash.Name}", hexOfAbc.Length / 2)
{
    public static IReadOnlyList<SingleHashScheme> All { get; } =
    [
        .. Both("sha", HashAlgorithmName.SHA1, "a9993e364706816aba3e25717850c26c9cd0d89d"),
        .. Both("sha256", HashAlgorithmName.SHA256, "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"),
        .. Both(
            "sha512",
            HashAlgorithmName.SHA512,
            "ddaf35a193617abacc417349ae20413112e6fa4e89a97ea20a9eeee64b55d39a2192992a274fc1a836ba3c23a3feebbd454d4423643ce80e2a9ac94fa54ca49f"
        ),
        .. Both("md5", HashAlgorithmName.MD5, "900150983cd24fb0d6963f7d28e17f72"),
    ];

    public override IReadOnlyList<HashImplementation> Implementations { get; } =
    [
        new("framework", ".NET", (_, password, salt) => CryptographicOperations.HashData(hash, Salted(password, salt)))
        {
            StartsOptimised = true,
        },
        new(
            "bouncy-castle",
            "Bouncy Castle",
            (_, password, salt) => DigestUtilities.CalculateDigest(hash.Name, Salted(password, salt))
        ),
    ];

    public override byte[] SampleSalt => isSalted ? base.SampleSalt : [];

    public override KnownAnswer KnownAnswer =>
        new(
            "the examples of FIPS 180-4 and RFC 1321",
            Only,
            SampleCredentials.Bytes("ab"),
            SampleCredentials.Bytes("c"),
            hexOfAbc
        );

    public override string DescribeCost(HashSetting setting) => "one round";

    private static SingleHashScheme[] Both(string name, HashAlgorithmName hash, string hexOfAbc) =>
        [new($"s{name}", isSalted: true, hash, hexOfAbc), new(name, isSalted: false, hash, hexOfAbc)];

    private static byte[] Salted(byte[] password, byte[] salt) => [.. password, .. salt];
}
