using TokenSigningBench.Core.Diagnosis.Causes;

namespace TokenSigningBench.Core.Diagnosis;

/// <summary>The part of a login that is to blame, as far as timings from outside can tell.</summary>
public enum Culprit
{
    None,
    Signing,
    PasswordCheck,
    Elsewhere,
}

/// <summary>Above these, a part of one login stands out.</summary>
public sealed record Thresholds(double SigningMs = 50, double PasswordCheckMs = 500, double ElsewhereMs = 200);

/// <summary>A live login's time by part.</summary>
/// <param name="SigningMs">Every private-key operation.</param>
/// <param name="ExpectedMs">The whole login's time once the cause is fixed.</param>
public sealed record LiveVerdict(
    Culprit Cause,
    double TotalMs,
    double NetworkMs,
    double SigningMs,
    double PasswordCheckMs,
    double ElsewhereMs,
    Thresholds Thresholds,
    IReadOnlyList<string> Evidence,
    string? Fix,
    double? ExpectedMs
)
{
    /// <summary>Takes its cause and fix from the first of the causes, so that the two cannot disagree.</summary>
    public LiveVerdict SettledBy(Attribution found) =>
        this with
        {
            Cause = Attributor.CulpritOf(found.Causes),
            Fix = found.Causes is [var worst, ..] ? worst.Fix : null,
            ExpectedMs = found.Causes is [var first, ..] ? first.ExpectedMs : null,
        };
}
