using NSec.Cryptography;
using Org.BouncyCastle.Crypto.Generators;
using TokenSigningBench.Core.Text;
using BouncyParameters = Org.BouncyCastle.Crypto.Parameters.Argon2Parameters;
using KonsciousArgon2 = Konscious.Security.Cryptography.Argon2;

namespace TokenSigningBench.Core.Passwords;

/// <summary>Argon2, version 1.3 (RFC 9106). CPU time is in proportion to memory times passes, however many lanes share it.</summary>
public sealed class Argon2Scheme : PasswordScheme
{
    public const int LeastMemoryKiB = 8;

    private Argon2Scheme(string name, string displayName, int type, Func<byte[], KonsciousArgon2> konscious, string hex)
        : base(name, displayName)
    {
        // RFC 9106's vectors use a secret and associated data, which libsodium does not take.
        KnownAnswer = new("the reference argon2 program", At(64, 2), SampleCredentials.Bytes("password"), SampleCredentials.Salt, hex);
        Konscious = new(
            "konscious",
            "Konscious",
            (setting, password, salt) =>
            {
                using var argon2 = konscious(password);
                (argon2.Salt, argon2.MemorySize, argon2.Iterations, argon2.DegreeOfParallelism) = (
                    salt,
                    (int)setting.MemoryKiB!.Value,
                    setting.Iterations!.Value,
                    setting.Parallelism!.Value
                );
                return argon2.GetBytes(setting.DerivedBytes);
            }
        );
        BouncyCastle = new(
            "bouncy-castle",
            "Bouncy Castle",
            (setting, password, salt) =>
            {
                var generator = new Argon2BytesGenerator();
                generator.Init(
                    new BouncyParameters.Builder(type)
                        .WithVersion(BouncyParameters.Version13)
                        .WithSalt(salt)
                        .WithMemoryAsKB((int)setting.MemoryKiB!.Value)
                        .WithIterations(setting.Iterations!.Value)
                        .WithParallelism(setting.Parallelism!.Value)
                        .Build()
                );
                var output = new byte[setting.DerivedBytes];
                generator.GenerateBytes(password, output);
                return output;
            }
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
        new(
            "libsodium",
            "libsodium",
            (setting, password, salt) =>
                PasswordBasedKeyDerivationAlgorithm
                    .Argon2id(
                        new()
                        {
                            MemorySize = setting.MemoryKiB!.Value,
                            NumberOfPasses = setting.Iterations!.Value,
                            DegreeOfParallelism = setting.Parallelism!.Value,
                        }
                    )
                    .DeriveBytes(password, salt, setting.DerivedBytes)
        )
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

    public HashSetting At(long memoryKiB, int passes) =>
        new(Name)
        {
            MemoryKiB = memoryKiB,
            Iterations = passes,
            Parallelism = 1,
            DerivedBytes = 32,
        };

    public override string FormatCost(HashSetting setting) => $"m{setting.MemoryKiB}-t{setting.Iterations}-p{setting.Parallelism}";

    public override HashSetting? ParseCost(string cost) =>
        (Numbers(cost, "m", "t", "p") ?? Numbers(cost, "m", "t")) is [var memory, >= 1 and var passes, .. var rest]
        && rest.FirstOrDefault(1) is >= 1 and < 1 << 24 and var lanes
        && memory >= LeastMemoryKiB * lanes
            ? At(memory, passes) with
            {
                Parallelism = lanes,
            }
            : null;

    public override string DescribeCost(HashSetting setting) =>
        $"{Format.Bytes(MemoryBytes(setting))}, {Format.Count(setting.Iterations!.Value, "pass", "passes")}{(setting.Parallelism > 1 ? $", {setting.Parallelism} lanes" : "")}";

    public override double Work(HashSetting setting) => (double)setting.MemoryKiB!.Value * setting.Iterations!.Value;

    public override double MemoryBytes(HashSetting setting) => setting.MemoryKiB!.Value * 1024.0;

    // Memory shrinks first: the share of the time that goes on getting it from the system depends on the passes.
    public override HashSetting Shrink(HashSetting setting, double work)
    {
        var memory = (long)
            Math.Min(setting.MemoryKiB!.Value, Math.Clamp(work / setting.Iterations!.Value, 1024, PasswordScheme.MostMemoryBytes / 1024));
        return At(memory, (int)Math.Clamp(work / memory, 1, setting.Iterations.Value));
    }

    // RFC 9106, section 4: as much memory as there is, then passes. More passes are taken only if that meets a minimum.
    public override HashSetting? Strongest(double work, long memoryKiB)
    {
        if (this != Id)
            return null;

        var fewest = (int)Math.Clamp(Math.Ceiling(work / memoryKiB), 1, 1 << 24);
        HashSetting With(int passes) =>
            At((long)Math.Clamp(work / passes, LeastMemoryKiB, memoryKiB) is var kiB && kiB > 1024 ? kiB & ~63 : kiB, passes);
        return Enumerable.Range(fewest, 5).Select(With).FirstOrDefault(Owasp.IsMet) ?? With(fewest);
    }
}
