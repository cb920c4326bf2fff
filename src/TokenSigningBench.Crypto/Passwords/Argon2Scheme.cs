using NSec.Cryptography;
using Org.BouncyCastle.Crypto.Generators;
using TokenSigningBench.Common.Statistics;
using TokenSigningBench.Common.Text;
using BouncyParameters = Org.BouncyCastle.Crypto.Parameters.Argon2Parameters;
using KonsciousArgon2 = Konscious.Security.Cryptography.Argon2;

namespace TokenSigningBench.Crypto.Passwords;

/// <summary>
/// Argon2, version 1.3 (RFC 9106). CPU time is in proportion to memory times passes, however many lanes share it.
/// </summary>
public sealed class Argon2Scheme : PasswordScheme
{
    public const int LeastMemoryKiB = 8;

    private Argon2Scheme(string name, string displayName, int type, Func<byte[], KonsciousArgon2> konscious, string hex)
        : base(name, displayName)
    {
        // RFC 9106's vectors use a secret and associated data, which libsodium does not take.
        KnownAnswer = new(
            "the reference argon2 program",
            At(64, 2),
            SampleCredentials.Bytes("password"),
            SampleCredentials.Salt,
            hex
        );
        Konscious = new(
            "konscious",
            "Konscious",
            (setting, password, salt) => DeriveWithKonscious(konscious(password), setting, salt)
        )
        {
            // Its lanes are tasks, even if there is only one.
            Clock = Clock.ProcessCpu,
        };
        BouncyCastle = new(
            "bouncy-castle",
            "Bouncy Castle",
            (setting, password, salt) => DeriveWithBouncyCastle(type, setting, password, salt)
        );
    }

    public static Argon2Scheme Id { get; } =
        new(
            "argon2id",
            "Argon2id",
            BouncyParameters.Argon2id,
            password => new Konscious.Security.Cryptography.Argon2id(password),
            "dc89c2084a9ebc79f00048b9d3b0ec16854a618a3a0ba16f237a3c8249da0c0d"
        );

    public static Argon2Scheme I { get; } =
        new(
            "argon2i",
            "Argon2i",
            BouncyParameters.Argon2i,
            password => new Konscious.Security.Cryptography.Argon2i(password),
            "74e929f6aa07b67d3c87b0dd960cd543376ca7fffd2087dbd404880732018d3b"
        );

    public static Argon2Scheme D { get; } =
        new(
            "argon2d",
            "Argon2d",
            BouncyParameters.Argon2d,
            password => new Konscious.Security.Cryptography.Argon2d(password),
            "8585c8de6f3fe5d2c7aa9b4009fe2147058b3601a253fe2d8d34133f4d2c59a1"
        );

    /// <summary>Argon2id with one lane and a 16-byte salt only.</summary>
    public static HashImplementation Libsodium { get; } =
        new("libsodium", "libsodium", DeriveWithLibsodium)
        {
            Supports = setting => setting.Parallelism == 1,
            StartsOptimised = true,
        };

    public HashImplementation Konscious { get; }

    public HashImplementation BouncyCastle { get; }

    public override IReadOnlyList<HashImplementation> Implementations =>
        this == Id ? [Libsodium, BouncyCastle, Konscious] : [BouncyCastle, Konscious];

    public override KnownAnswer KnownAnswer { get; }

    public override string CostSyntax => $"{Name}:m19456-t2-p1 (memory in KiB, passes, lanes)";

    public HashSetting At(long memoryKiB, int passes, int lanes = 1) =>
        new(Name)
        {
            MemoryKiB = memoryKiB,
            Iterations = passes,
            Parallelism = lanes,
            DerivedBytes = 32,
        };

    public override string FormatCost(HashSetting setting) =>
        $"m{setting.MemoryKiB}-t{setting.Iterations}-p{setting.Parallelism}";

    public override HashSetting? ParseCost(string cost)
    {
        if (
            (Numbers(cost, "m", "t", "p") ?? Numbers($"{cost}-p1", "m", "t", "p"))
            is not [var memory, var passes, var lanes]
        )
        {
            return null;
        }
        return passes >= 1 && lanes is >= 1 and < 1 << 24 && memory >= LeastMemoryKiB * lanes
            ? At(memory, passes, lanes)
            : null;
    }

    public override string DescribeCost(HashSetting setting) =>
        $"{Format.Bytes(MemoryBytes(setting))}, {Format.Count(setting.RequireIterations(), "pass", "passes")}"
        + (setting.Parallelism > 1 ? $", {setting.Parallelism} lanes" : "");

    public override double Work(HashSetting setting) =>
        (double)setting.RequireMemoryKiB() * setting.RequireIterations();

    public override double MemoryBytes(HashSetting setting) => setting.RequireMemoryKiB() * 1024.0;

    // Memory shrinks first: the share of the time that goes on getting it from the system depends on the passes.
    public override HashSetting Shrink(HashSetting setting, double work)
    {
        var passes = setting.RequireIterations();
        var memory = (long)
            Math.Min(
                setting.RequireMemoryKiB(),
                Math.Clamp(work / passes, 1024, PasswordScheme.MostMemoryBytes / 1024)
            );
        return At(memory, (int)Math.Clamp(work / memory, 1, passes));
    }

    // RFC 9106, section 4: as much memory as there is, then passes. More passes are taken only if that meets a minimum.
    public override HashSetting? Strongest(double work, long memoryKiB)
    {
        if (this != Id)
            return null;

        HashSetting With(int passes)
        {
            var kiB = (long)Math.Clamp(work / passes, LeastMemoryKiB, memoryKiB);
            return At(kiB > 1024 ? kiB / 64 * 64 : kiB, passes);
        }

        var fewest = (int)Math.Clamp(Math.Ceiling(work / memoryKiB), 1, 1 << 24);
        return Enumerable.Range(fewest, 5).Select(With).FirstOrDefault(Owasp.IsMet) ?? With(fewest);
    }

    private static byte[] DeriveWithLibsodium(HashSetting setting, byte[] password, byte[] salt)
    {
        var parameters = new Argon2Parameters
        {
            MemorySize = setting.RequireMemoryKiB(),
            NumberOfPasses = setting.RequireIterations(),
            DegreeOfParallelism = setting.RequireParallelism(),
        };
        return PasswordBasedKeyDerivationAlgorithm
            .Argon2id(parameters)
            .DeriveBytes(password, salt, setting.DerivedBytes);
    }

    private static byte[] DeriveWithKonscious(KonsciousArgon2 keyed, HashSetting setting, byte[] salt)
    {
        using var argon2 = keyed;
        argon2.Salt = salt;
        argon2.MemorySize = (int)setting.RequireMemoryKiB();
        argon2.Iterations = setting.RequireIterations();
        argon2.DegreeOfParallelism = setting.RequireParallelism();
        return argon2.GetBytes(setting.DerivedBytes);
    }

    private static byte[] DeriveWithBouncyCastle(int type, HashSetting setting, byte[] password, byte[] salt)
    {
        var parameters = new BouncyParameters.Builder(type)
            .WithVersion(BouncyParameters.Version13)
            .WithSalt(salt)
            .WithMemoryAsKB((int)setting.RequireMemoryKiB())
            .WithIterations(setting.RequireIterations())
            .WithParallelism(setting.RequireParallelism());
        var generator = new Argon2BytesGenerator();
        generator.Init(parameters.Build());
        var output = new byte[setting.DerivedBytes];
        generator.GenerateBytes(password, output);
        return output;
    }
}
