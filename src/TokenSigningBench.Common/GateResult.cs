namespace TokenSigningBench.Common;

/// <summary>From best to worst.</summary>
public enum GateVerdict
{
    Passed,
    Inconclusive,
    Failed,
}

/// <param name="Verdict">What this reason alone would give. One that passes is a warning.</param>
/// <param name="Kind">A stable name for programs.</param>
public sealed record GateReason(
    GateVerdict Verdict,
    string Kind,
    string Message,
    string? Run = null,
    string? Id = null
);

/// <summary>The answer to <c>--fail-on</c>. The worst reason decides.</summary>
public sealed record GateResult(IReadOnlyList<GateReason> Reasons)
{
    public GateVerdict Verdict => Reasons.Select(reason => reason.Verdict).DefaultIfEmpty(GateVerdict.Passed).Max();
}
