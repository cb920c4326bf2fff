namespace TokenSigningBench.Benchmarks.Suites;

/// <summary>Values that replace a suite's own. Null leaves the suite's.</summary>
public sealed record SuiteOptions
{
    public IReadOnlyList<int>? Iterations { get; init; }
}
