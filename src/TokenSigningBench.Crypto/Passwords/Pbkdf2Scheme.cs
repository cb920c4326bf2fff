using System.Security.Cryptography;
using Org.BouncyCastle.Crypto.Generators;
using Org.BouncyCastle.Crypto.Parameters;
using Org.BouncyCastle.Security;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Pbkdf2;

namespace TokenSigningBench.Crypto.Passwords;

/// <summary>PBKDF2 with HMAC (RFC 8018, section 5.2). Each block of output repeats all the iterations.</summary>
public sealed class Pbkdf2Scheme : PasswordScheme
{
    public const string FrameworkName = "framework";
    public const string FastName = "fast";
    public const string PooledName = "pooled";

    // The widest kernel's, with SHA-256 on AVX-512.
    private const int MostLanes = 16;

    private Pbkdf2Scheme(
        HashAlgorithmName hash,
        int hashBytes,
        string source,
        int iterations,
        string password,
        string salt,
        string hex
    )
        : base($"pbkdf2-{hash.Name}".ToLowerInvariant(), $"PBKDF2-{hash.Name}")
    {
        Hash = hash;
        HashBytes = hashBytes;
        var known = At(iterations) with { DerivedBytes = hex.Length / 2 };
        KnownAnswer = new(source, known, SampleCredentials.Bytes(password), SampleCredentials.Bytes(salt), hex);
        Framework = new(FrameworkName, "Rfc2898DeriveBytes.Pbkdf2", DeriveWithFramework) { StartsOptimised = true };
        Fast = new(FastName, nameof(FastPbkdf2), DeriveFast) { StartsOptimised = true };
        Pooled = new(PooledName, nameof(Pbkdf2Pool), DeriveInEveryLane) { StartsOptimised = true };
        BouncyCastle = new("bouncy-castle", "Bouncy Castle", DeriveWithBouncyCastle);
    }

    public static Pbkdf2Scheme Sha1 { get; } =
        new(
            HashAlgorithmName.SHA1,
            20,
            "RFC 6070",
            4096,
            "password",
            "salt",
            "4b007901b765489abead49d926f721d065a429c1"
        );

    public static Pbkdf2Scheme Sha256 { get; } =
        new(
            HashAlgorithmName.SHA256,
            32,
            "RFC 7914",
            1,
            "passwd",
            "salt",
            "55ac046e56e3089fec1691c22544b605f94185216dde0465e68b9d57c20dacbc49ca9cccf179b645991664b39d77ef317c71b845b1e30bd509112041d3a19783"
        );

    /// <summary>No RFC has a SHA-512 vector.</summary>
    public static Pbkdf2Scheme Sha512 { get; } =
        new(
            HashAlgorithmName.SHA512,
            64,
            "openssl kdf",
            4096,
            "password",
            "salt",
            "d197b1b33db0143e018b12f3d1d1479e6cdebdcc97c5c0f87f6902e072f457b5143f30602641b3d55cd335988cb36b84376060ecd532e039b742a239434af2d5"
        );

    public HashAlgorithmName Hash { get; }

    public int HashBytes { get; }

    /// <summary>The size of the block that the hash compresses.</summary>
    public int BlockBytes => HashBytes > 32 ? 128 : 64;

    public HashImplementation Framework { get; }

    public HashImplementation Fast { get; }

    /// <summary>
    /// One call is a pass with every lane full, so it takes as long as a check does at the peak, and does several.
    /// </summary>
    public HashImplementation Pooled { get; }

    public HashImplementation BouncyCastle { get; }

    /// <summary>The path that a full pool takes on this machine.</summary>
    public Pbkdf2Path PooledPath => FastPbkdf2.GetPath(Hash, MostLanes);

    public override IReadOnlyList<HashImplementation> Implementations => [Framework, BouncyCastle, Fast];

    public override KnownAnswer KnownAnswer { get; }

    public override string CostSyntax => $"{Name}:27500";

    /// <summary>The setting with one block of output, at most the 32 bytes that servers usually store.</summary>
    public HashSetting At(int iterations) =>
        new(Name) { Iterations = iterations, DerivedBytes = Math.Min(HashBytes, 32) };

    public HashImplementation Of(Hasher hasher) =>
        hasher switch
        {
            Hasher.Fast => Fast,
            Hasher.Pooled => Pooled,
            _ => Framework,
        };

    /// <summary>
    /// The most derivations that the path runs side by side. A lane holds one of the sixteen words of a block.
    /// </summary>
    public int Lanes(Pbkdf2Path path)
    {
        var wordBits = 8 * BlockBytes / 16;
        return path switch
        {
            Pbkdf2Path.LibCrypto => 4,
            Pbkdf2Path.Lanes128 => 128 / wordBits,
            Pbkdf2Path.Lanes256 => 256 / wordBits,
            Pbkdf2Path.Lanes512 => 512 / wordBits,
            _ => 1,
        };
    }

    /// <summary>How many blocks of output the setting needs.</summary>
    public int Blocks(HashSetting setting) => (setting.DerivedBytes + HashBytes - 1) / HashBytes;

    public override double Work(HashSetting setting) => (double)setting.RequireIterations() * Blocks(setting);

    public override HashSetting Shrink(HashSetting setting, double work) =>
        setting with
        {
            Iterations = (int)Math.Clamp(work / Blocks(setting), 1, setting.RequireIterations()),
        };

    public override HashSetting Strongest(double work, long memoryKiB) =>
        At((int)Format.RoundDown(Math.Clamp(work, 1, int.MaxValue)));

    public override HashSetting? ParseCost(string cost) =>
        Numbers(cost, "") is [>= 1 and var iterations] ? At(iterations) : null;

    public override string FormatCost(HashSetting setting) => $"{setting.Iterations}";

    public override string DescribeCost(HashSetting setting) => Format.Count(setting.RequireIterations(), "iteration");

    private byte[] DeriveWithFramework(HashSetting setting, byte[] password, byte[] salt) =>
        Rfc2898DeriveBytes.Pbkdf2(password, salt, setting.RequireIterations(), Hash, setting.DerivedBytes);

    private byte[] DeriveFast(HashSetting setting, byte[] password, byte[] salt) =>
        FastPbkdf2.Pbkdf2(password, salt, setting.RequireIterations(), Hash, setting.DerivedBytes);

    private byte[] DeriveInEveryLane(HashSetting setting, byte[] password, byte[] salt)
    {
        var keys = Enumerable.Range(0, Lanes(PooledPath)).Select(_ => new byte[setting.DerivedBytes]).ToList();
        FastPbkdf2.DeriveMany(
            [.. keys.Select(key => new Pbkdf2Request(password, salt, setting.RequireIterations(), key))],
            Hash
        );
        return keys[0];
    }

    private byte[] DeriveWithBouncyCastle(HashSetting setting, byte[] password, byte[] salt)
    {
        var generator = new Pkcs5S2ParametersGenerator(DigestUtilities.GetDigest(Hash.Name));
        generator.Init(password, salt, setting.RequireIterations());
        return ((KeyParameter)generator.GenerateDerivedMacParameters(setting.DerivedBytes * 8)).GetKey();
    }
}
