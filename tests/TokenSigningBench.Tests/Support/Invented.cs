using TokenSigningBench.Benchmarks;
using TokenSigningBench.Benchmarks.Runs;

namespace TokenSigningBench.Tests.Support;

/// <summary>Runs with invented timings, for testing what is concluded from them.</summary>
public static class Invented
{
    public static Machine Machine { get; } =
        new()
        {
            Cpu = "Example CPU",
            Cores = 4,
            PhysicalCores = 2,
            CpuQuota = 1.5,
            Extensions = ["SHA-NI", "AVX2"],
            Architecture = "X64",
            Os = "Example OS",
            Runtime = ".NET 10",
            GcMode = "workstation, concurrent",
            CryptoProvider = "OpenSSL 3.0.0",
        };

    public static Measurement Measurement(string id, double ms, Work work, double error = 0.01) =>
        new()
        {
            Id = id,
            MeanMs = ms,
            MedianMs = ms,
            ErrorMs = ms * error,
            StdDevMs = ms * error * 2,
            MinMs = ms * 0.97,
            MaxMs = ms * 1.03,
            AllocatedBytes = 1500,
            SamplesMs = [ms * 0.97, ms, ms * 1.03],
            Work = work,
        };

    public static Run Run(Plan plan, Func<Case, double> ms, double error = 0.01) =>
        new()
        {
            Label = "example",
            StartedAt = new DateTimeOffset(2026, 3, 4, 5, 6, 7, TimeSpan.Zero),
            ToolVersion = "1.0.0",
            Rigour = "default",
            Machine = Machine,
            Suites = plan.Suites,
            Measurements = [.. plan.Cases.Select(c => Measurement(c.Id, ms(c), c.Work, error))],
        };

    /// <summary>RSA grows with the cube of its size, and PBKDF2 with its iterations.</summary>
    public static double TypicalMs(Case c) =>
        c.Work switch
        {
            { Key.Type: "RSA" } => 0.5 * Math.Pow(c.Work.Key.Bits / 2048.0, 3),
            { Hash.Iterations: { } iterations } => iterations
                * (c.Work.Hash.Scheme == "pbkdf2-sha512" ? 0.0006 : 0.0003),
            _ => 0.04,
        };
}
