using TokenSigningBench.Benchmarks.Runs;
using TokenSigningBench.Common.Text;

namespace TokenSigningBench.Capacity.Load;

/// <summary>
/// Whether a step of load held a p95. Only successes have a time, so a step that lost requests does not pass.
/// </summary>
public static class LatencyGate
{
    // With this many, a server that is slow for one request in twenty shows it 95 times in 100.
    private const int FewestSuccesses = 59;

    public static GateResult Judge(LoadResult step, double limitMs) => new([.. Reasons(step, limitMs)]);

    private static IEnumerable<GateReason> Reasons(LoadResult step, double limitMs)
    {
        var at = $"At {Format.Trimmed(step.OfferedPerSecond)}/s";

        // A generator that is short of CPU adds latency and drops starts by itself.
        var blame = step.GeneratorSaturated ? GateVerdict.Inconclusive : GateVerdict.Failed;
        if (step.P95Ms > limitMs)
        {
            yield return new(
                blame,
                "p95",
                $"{at} the p95 is {Format.Time(step.P95Ms)}, which is past {Format.Time(limitMs)}."
            );
        }
        if (step.Successes < FewestSuccesses)
        {
            yield return new(
                GateVerdict.Inconclusive,
                "few",
                $"{at} only {Format.Count(step.Successes, "request")} succeeded, and a p95 needs {FewestSuccesses}. "
                    + "Lengthen --duration."
            );
        }
        if (step.Errors > 0)
            yield return new(GateVerdict.Failed, "errors", $"{at}, {Format.Count(step.Errors, "request")} failed.");
        if (step.Dropped > 0)
        {
            yield return new(
                blame,
                "dropped",
                $"{at}, {Format.Count(step.Dropped, "start")} found no free virtual user."
            );
        }
        if (step.Overloaded)
            yield return new(GateVerdict.Failed, "overloaded", $"{at} the server fell behind.");
        if (step.GeneratorSaturated)
        {
            yield return new(
                GateVerdict.Inconclusive,
                "generator",
                $"{at} k6 itself was short of CPU. Give it more cores."
            );
        }
    }
}
