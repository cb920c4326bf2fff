namespace TokenSigningBench.Benchmarks.Running;

/// <summary>
/// How long to measure. A run goes through all its cases several times, so that a machine which speeds up
/// or slows down affects every case alike, and the drift shows in the error instead of in the ratios.
/// </summary>
/// <param name="SampleMs">The time that one sample should last.</param>
/// <param name="CaseLimitMs">A case that cannot give its fewest samples in this time is skipped.</param>
public sealed record Rigour(string Name, int Rounds, int SamplesPerRound, double SampleMs, double CaseLimitMs)
{
    /// <summary>BenchmarkDotNet gives no confidence interval for fewer.</summary>
    public const int FewestSamples = 3;

    public static Rigour Quick { get; } = new("quick", Rounds: 6, SamplesPerRound: 3, SampleMs: 25, CaseLimitMs: 10_000);

    public static Rigour Default { get; } = new("default", Rounds: 18, SamplesPerRound: 3, SampleMs: 50, CaseLimitMs: 90_000);

    /// <summary>BenchmarkDotNet's default job, which picks its own counts. These only estimate the time left.</summary>
    public static Rigour Thorough { get; } = new("thorough", Rounds: 1, SamplesPerRound: 25, SampleMs: 750, CaseLimitMs: 90_000);

    /// <summary>How many calls make one sample.</summary>
    public int Invocations(double callMs) => (int)Math.Clamp(Math.Round(SampleMs / callMs), 1, 1 << 24);

    /// <summary>A slow call is an average already, and gets fewer rounds: at most three times a quick case's time.</summary>
    public int RoundsFor(double callMs) => (int)Math.Clamp(Math.Round(3 * Rounds * SampleMs / callMs), 1, Rounds);

    public double RoundMs(double callMs) => SamplesPerRound * Invocations(callMs) * callMs;
}
