namespace TokenSigningBench.Benchmarks.Running;

/// <summary>
/// How long to measure. A round takes one short sample of every case, in a new order each time, so that a machine which
/// speeds up or slows down affects every case alike.
/// </summary>
/// <param name="SampleMs">The CPU time that one sample should last.</param>
/// <param name="CaseLimitMs">A case that cannot give its fewest samples in this time is skipped.</param>
/// <param name="LeastMs">
/// A run of few cases gets more rounds, because a disturbance that lasts a second must not be all that it sees.
/// </param>
/// <param name="MostMs">A run of many gets fewer.</param>
public sealed record Rigour(
    string Name,
    int Rounds,
    double SampleMs,
    double CaseLimitMs,
    double LeastMs = 0,
    double MostMs = double.MaxValue
)
{
    /// <summary>BenchmarkDotNet gives no confidence interval for fewer.</summary>
    public const int FewestSamples = 3;

    // A call that is longer than a sample gets at most this many times a quick case's time.
    private const int SlowShare = 14;

    public static Rigour Quick { get; } =
        new("quick", Rounds: 30, SampleMs: 5, CaseLimitMs: 10_000, LeastMs: 2000, MostMs: 120_000);
    public static Rigour Default { get; } =
        new("default", Rounds: 160, SampleMs: 5, CaseLimitMs: 90_000, LeastMs: 8000, MostMs: 300_000);

    /// <summary>
    /// One pass with BenchmarkDotNet's default job, which picks its own counts. The time only estimates what is left.
    /// </summary>
    public static Rigour Thorough { get; } = new("thorough", Rounds: 1, SampleMs: 20_000, CaseLimitMs: 90_000);

    /// <summary>With as many rounds as suit these cases.</summary>
    public Rigour For(IReadOnlyList<double> callsMs)
    {
        var plannedMs = PlannedMs(callsMs);
        return this with { Rounds = (int)Math.Ceiling(Rounds * (Math.Clamp(plannedMs, LeastMs, MostMs) / plannedMs)) };
    }

    public double PlannedMs(IEnumerable<double> callsMs) => callsMs.Sum(ms => RoundsFor(ms) * RoundMs(ms));

    /// <summary>How many calls make one sample.</summary>
    public int Invocations(double callMs) => (int)Math.Clamp(Math.Round(SampleMs / callMs), 1, 1 << 24);

    public int RoundsFor(double callMs) =>
        (int)Math.Min(Rounds, Math.Max(FewestSamples, Math.Round(SlowShare * Rounds * SampleMs / callMs)));

    /// <summary>A case with fewer rounds has them spread over the run.</summary>
    public bool IsDue(int round, double callMs) => round * RoundsFor(callMs) % Rounds < RoundsFor(callMs);

    public double RoundMs(double callMs) => Invocations(callMs) * callMs;
}
