using TokenSigningBench.Common.Text;

namespace TokenSigningBench.Benchmarks.Runs;

/// <summary>What a server did under one rate, after the warm-up. Only validated successes have a time.</summary>
/// <param name="Dropped">Starts that found no free virtual user.</param>
/// <param name="CpuMsPerRequest">The server's CPU time for each success.</param>
/// <param name="GeneratorLoad">The share of its cores that k6 itself used.</param>
public sealed record LoadResult(
    string Scenario,
    double OfferedPerSecond,
    double Seconds,
    double Throughput,
    double P50Ms,
    double P95Ms,
    double P99Ms,
    long Successes,
    long Errors,
    long Dropped,
    double? CpuMsPerRequest,
    double GeneratorLoad,
    string? FirstError
)
{
    // In the lab a node has finished compiling after some hundreds of logins, and a p95 of fewer is mostly chance.
    private const int FewSuccesses = 500;

    /// <summary>The p95 that <c>--find-max</c> was holding.</summary>
    public double? TargetP95Ms { get; init; }

    /// <summary>The server's cores, from which latency is predicted.</summary>
    public int? ServerCores { get; init; }

    public double? PerSecondPerCore => 1000 / CpuMsPerRequest;

    public bool GeneratorSaturated => GeneratorLoad > 0.85;

    /// <summary>
    /// It fell behind. Arrivals are random, so the shortfall must be beyond what chance gives a short run.
    /// </summary>
    public bool Overloaded =>
        !GeneratorSaturated
        && Offered is var offered
        && (
            Dropped > 0.01 * offered
            || offered - Errors - (Throughput * Seconds) > Math.Max(0.1 * offered, 2 * Math.Sqrt(offered))
        );

    public bool? HoldsTarget =>
        TargetP95Ms is { } target
            ? P95Ms <= target && Errors == 0 && Dropped == 0 && !Overloaded && !GeneratorSaturated
            : null;

    /// <summary>A warning for whoever is shown its CPU time; null if the run was long enough.</summary>
    public string? Caution() =>
        Successes >= FewSuccesses
            ? null
            : $"That is from only {Format.Count(Successes, $"{Scenario} request")}, which arrived at random. "
                + "A .NET or Java server that has just started is still compiling, "
                + "and uses two or three times the CPU: lengthen --warm-up and --duration until the figure holds.";

    private double Offered => OfferedPerSecond * Seconds;
}
