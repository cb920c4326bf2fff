using BenchmarkDotNet.Attributes;

namespace TokenSigningBench.Benchmarks.Running;

/// <summary>The one class that BenchmarkDotNet runs. Cases are data, so that options can change them.</summary>
public class OperationBenchmark
{
    private Func<object> _invoke = null!;

    public PreparedCase Case { get; set; } = null!;

    [GlobalSetup]
    public void Setup() => _invoke = Case.Operation.Invoke;

    [Benchmark]
    public object Invoke() => _invoke();
}
