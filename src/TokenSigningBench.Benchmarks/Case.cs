using TokenSigningBench.Benchmarks.Runs;
using TokenSigningBench.Common.Statistics;
using TokenSigningBench.Crypto.Certificates;
using TokenSigningBench.Crypto.Timing;

namespace TokenSigningBench.Benchmarks;

/// <summary>
/// One thing to time. Listing cases costs nothing: the keys are loaded by <paramref name="Prepare"/>.
/// </summary>
/// <param name="Prepare">Sets the operation up and proves that it gives the right answer, or throws.</param>
public sealed record Case(string Id, Work Work, Func<Fixtures, Operation> Prepare)
{
    /// <summary>The benchmark certificate that must exist first.</summary>
    public BenchCertificate? Certificate { get; init; }

    /// <summary>A rough time for one call, for a case whose options could make it too slow to try.</summary>
    public Func<double>? EstimateMs { get; init; }
}

/// <summary>A prepared and checked operation.</summary>
/// <param name="Invoke">Does the work once and returns its result, so that the JIT cannot drop it.</param>
public sealed record Operation(Func<object> Invoke)
{
    /// <summary>How many operations one call does. Times and allocations are per operation.</summary>
    public int Count { get; init; } = 1;

    public Clock Clock { get; init; } = Clock.ThreadCpu;

    /// <summary>Its slow samples are its own, so none counts as disturbed.</summary>
    public bool Varies { get; init; }

    /// <summary>Reads the clock, for work in another process.</summary>
    public Func<double>? ReadClockMs { get; init; }

    public int? TokenBytes { get; init; }

    public long? PeakMemoryBytes { get; init; }

    /// <summary>For work in another process, whose allocations this one cannot count.</summary>
    public long? AllocatedBytes { get; init; }

    /// <summary>How many calls last at least the given time.</summary>
    public int CallsIn(double ms) =>
        (int)Math.Ceiling(ms / Sampler.Instance.Sample(new(() => Invoke()), Effort.Exactly(3)).Ms);
}

/// <summary>The case cannot run on this machine, through no fault of its own.</summary>
public sealed class CaseSkippedException(string reason) : Exception(reason);
