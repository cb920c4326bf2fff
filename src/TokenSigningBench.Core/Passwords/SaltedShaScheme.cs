using System.Security.Cryptography;
using Org.BouncyCastle.Security;

namespace TokenSigningBench.Core.Passwords;

/// <summary>LDAP's salted SHA: one hash of the password and the salt. It has no cost, so it is always too weak.</summary>
public sealed class SaltedShaScheme(string name, HashAlgorithmName hash, string hexOfAbc) : PasswordScheme(name, $"Salted {hash.Name}")
{
    public static IReadOnlyList<SaltedShaScheme> All { get; } =
    [
        new("ssha", HashAlgorithmName.SHA1, "a9993e364706816aba3e25717850c26c9cd0d89d"),
        new("ssha256", HashAlgorithmName.SHA256, "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"),
        new(
            "ssha512",
            HashAlgorithmName.SHA512,
            "ddaf35a193617abacc417349ae20413112e6fa4e89a97ea20a9eeee64b55d39a2192992a274fc1a836ba3c23a3feebbd454d4423643ce80e2a9ac94fa54ca49f"
        ),
    ];

    public override IReadOnlyList<HashImplementation> Implementations { get; } =
    [
        new("framework", ".NET", (_, password, salt) => CryptographicOperations.HashData(hash, Salted(password, salt)))
        {
            StartsOptimised = true,
        },
        new("bouncy-castle", "Bouncy Castle", (_, password, salt) => DigestUtilities.CalculateDigest(hash.Name, Salted(password, salt))),
    ];

    public override KnownAnswer KnownAnswer =>
        new("FIPS 180-4's examples", Only, SampleCredentials.Bytes("ab"), SampleCredentials.Bytes("c"), hexOfAbc);

    public override string CostSyntax => $"{Name}:";

    private HashSetting Only => new(Name) { DerivedBytes = hexOfAbc.Length / 2 };

    public override string FormatCost(HashSetting setting) => "";

    public override HashSetting? ParseCost(string cost) => cost.Length == 0 ? Only : null;

    public override string DescribeCost(HashSetting setting) => "one round";

    public override double Work(HashSetting setting) => 1;

    public override HashSetting Shrink(HashSetting setting, double work) => setting;

    private static byte[] Salted(byte[] password, byte[] salt) => [.. password, .. salt];
}
