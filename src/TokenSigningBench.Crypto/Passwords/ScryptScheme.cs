using NSec.Cryptography;
using Org.BouncyCastle.Crypto.Generators;

namespace TokenSigningBench.Crypto.Passwords;

/// <summary>scrypt (RFC 7914). It fills 128·N·r bytes, p times over.</summary>
public sealed class ScryptScheme : PasswordScheme
{
    private ScryptScheme()
        : base("scrypt", "scrypt") { }

    public static ScryptScheme Instance { get; } = new();

    public override IReadOnlyList<HashImplementation> Implementations { get; } =
    [
        new("libsodium", "libsodium", DeriveWithLibsodium) { StartsOptimised = true },
        new("bouncy-castle", "Bouncy Castle", DeriveWithBouncyCastle),
    ];

    /// <summary>NSec takes exactly 32 bytes, which also rules out RFC 7914's vectors.</summary>
    public override byte[] SampleSalt => [.. SampleCredentials.Salt, .. SampleCredentials.Salt];

    public override KnownAnswer KnownAnswer =>
        new(
            "openssl kdf",
            At(4, 8, 2),
            SampleCredentials.Bytes("password"),
            SampleSalt,
            "95d5634fa3f92b281395983feb16bf43fae7238c52ff99c40a165306afab3f01"
        );

    public override string CostSyntax => "scrypt:ln17-r8-p1 (log2 of N, block size, repeats)";

    public HashSetting At(int logN, int r, int p) =>
        new(Name)
        {
            Cost = logN,
            BlockSize = r,
            Parallelism = p,
            MemoryKiB = (long)Math.Min(Math.ScaleB(r, logN - 3), long.MaxValue / 2),
            DerivedBytes = 32,
        };

    public override string FormatCost(HashSetting setting) =>
        $"ln{setting.Cost}-r{setting.BlockSize}-p{setting.Parallelism}";

    // RFC 7914, section 2: N is under 2^(16r), and r·p is under 2^30.
    public override HashSetting? ParseCost(string cost)
    {
        if (Numbers(cost, "ln", "r", "p") is not [var logN, var r, var p])
            return null;
        return logN is >= 1 and < 64 && logN < 16L * r && p >= 1 && (long)r * p < 1 << 30 ? At(logN, r, p) : null;
    }

    public override string DescribeCost(HashSetting setting) =>
        $"N=2^{setting.Cost}, r={setting.BlockSize}, p={setting.Parallelism}";

    public override double Work(HashSetting setting) =>
        Math.ScaleB((double)setting.RequireBlockSize() * setting.RequireParallelism(), setting.RequireCost() - 2);

    public override double MemoryBytes(HashSetting setting) =>
        Math.ScaleB(128.0 * setting.RequireBlockSize(), setting.RequireCost());

    public override HashSetting Shrink(HashSetting setting, double work)
    {
        var r = Math.Min(setting.RequireBlockSize(), 64);
        var logN = (int)
            Math.Clamp(
                Math.Log2(Math.Min(work * 4, PasswordScheme.MostMemoryBytes / 128) / r),
                1,
                setting.RequireCost()
            );
        return At(
            logN,
            r,
            (int)Math.Clamp(work / Work(At(logN, r, 1)), 1, Math.Min(setting.RequireParallelism(), 1024))
        );
    }

    private static byte[] DeriveWithLibsodium(HashSetting setting, byte[] password, byte[] salt)
    {
        var parameters = new ScryptParameters
        {
            Cost = 1L << setting.RequireCost(),
            BlockSize = setting.RequireBlockSize(),
            Parallelization = setting.RequireParallelism(),
        };
        return PasswordBasedKeyDerivationAlgorithm.Scrypt(parameters).DeriveBytes(password, salt, setting.DerivedBytes);
    }

    private static byte[] DeriveWithBouncyCastle(HashSetting setting, byte[] password, byte[] salt)
    {
        var n = 1 << setting.RequireCost();
        return SCrypt.Generate(
            password,
            salt,
            n,
            setting.RequireBlockSize(),
            setting.RequireParallelism(),
            setting.DerivedBytes
        );
    }
}
