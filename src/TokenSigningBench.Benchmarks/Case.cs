using TokenSigningBench.Core.Keys;
using TokenSigningBench.Core.Runs;

namespace TokenSigningBench.Benchmarks;

/// <summary>One thing to time. Listing cases costs nothing: the keys are loaded by <paramref name="Prepare"/>.</summary>
/// <param name="Prepare">Sets the operation up and proves that it gives the right answer, or throws.</param>
public sealed record Case(string Id, Work Work, Func<KeyRing, Operation> Prepare)
{
    /// <summary>The benchmark certificate that must exist first.</summary>
    public BenchCertificate? Certificate { get; init; }
}

/// <summary>A prepared and checked operation.</summary>
/// <param name="Invoke">Does the work once and returns its result, so that the JIT cannot drop it.</param>
public sealed record Operation(Func<object> Invoke)
{
    public int? TokenBytes { get; init; }
}
