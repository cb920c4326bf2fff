using TokenSigningBench.Core.Keys;
using TokenSigningBench.Core.Runs;

namespace TokenSigningBench.Benchmarks;

/// <summary>One thing to time. Listing cases costs nothing: the keys are loaded by <paramref name="Prepare"/>.</summary>
/// <param name="Prepare">Sets the operation up and proves that it gives the right answer, or throws.</param>
public sealed record Case(string Id, Work Work, Func<KeyRing, Operation> Prepare)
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

    public int? TokenBytes { get; init; }
}
