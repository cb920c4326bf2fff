using TokenSigningBench.Core.Diagnostics.Model;
using TokenSigningBench.Core.Runs;
using TokenSigningBench.Core.Text;

namespace TokenSigningBench.Core.Diagnosis;

/// <summary>One cause's time in the logins that it slows. It is 0 where the cause is absent.</summary>
public sealed record CauseChange(string Id, double BeforeMs, double AfterMs, string? Where, Basis Basis);

public enum Trend
{
    Faster,
    Same,
    Slower,

    /// <summary>One side has too few logins.</summary>
    Unknown,
}

/// <summary>Whether a fix worked: the content of <c>tsb report BEFORE AFTER --json</c>.</summary>
public sealed record DiagnosisChange(SavedDiagnosis Before, SavedDiagnosis After)
{
    // Student's t at 95% for the five logins that a diagnosis makes at least.
    private const double Errors = 2.8;

    // Two runs differ by more than the logins of one do, as the machine drifts between them.
    private const double Drift = 0.1;

    // A large log always has a few failures, and wrong passwords come and go.
    private const double StrayShare = 0.005;
    private const double RefusedShare = 0.3;

    /// <summary>The change of the mean login.</summary>
    public double ChangeMs => Math.Round(After.Logins.MeanMs - Before.Logins.MeanMs, 3);

    /// <summary>A change must be larger than this to count.</summary>
    public double? NoiseMs =>
        (Before.Logins.MeanErrorMs, After.Logins.MeanErrorMs) is ({ } before, { } after)
            ? Math.Round(Math.Max(Errors * double.Hypot(before, after), Drift * Math.Max(Before.Logins.MeanMs, After.Logins.MeanMs)), 3)
            : null;

    public Trend Trend =>
        NoiseMs is null || After.Logins.Succeeded == 0 || IsMoreRefused ? Trend.Unknown
        : Math.Abs(ChangeMs) <= NoiseMs ? Trend.Same
        : ChangeMs < 0 ? Trend.Faster
        : Trend.Slower;

    public IReadOnlyList<CauseChange> Changes =>
        [
            .. Before
                .Causes.Concat(After.Causes)
                .DistinctBy(cause => cause.Id)
                .Select(cause => new CauseChange(cause.Id, Ms(Before, cause.Id), Ms(After, cause.Id), cause.Where, cause.Basis)),
        ];

    /// <summary>More failures are the worse news, and a login that fails quickly is not a faster one.</summary>
    public string Summary => string.Join(' ', (FailsMore ? [Failures(), Speed()] : new[] { Speed(), Failures() }).OfType<string>());

    private bool FailsMore => BadShare(After) > BadShare(Before) + StrayShare;

    private bool IsMoreRefused => Share(After, After.Logins.Refused) > Share(Before, Before.Logins.Refused) + RefusedShare;

    /// <param name="limit">The share by which logins may get slower.</param>
    public GateResult Judge(double limit) =>
        FailsMore || (Trend == Trend.Slower && ChangeMs > limit * Before.Logins.MeanMs) ? new([new(GateVerdict.Failed, "slower", Summary)])
        : Trend == Trend.Unknown ? new([new(GateVerdict.Inconclusive, "too-few", Summary)])
        : new([]);

    private static double Ms(SavedDiagnosis side, string id) => side.Causes.Where(cause => cause.Id == id).Sum(cause => cause.Ms);

    // Any evidence ends in the middle of some logins, so they count only where they are most.
    private static long Bad(SavedDiagnosis side) =>
        side.Logins.Failed + side.Logins.Abandoned + (side.Logins.Running > side.Logins.Succeeded ? side.Logins.Running : 0);

    private static double BadShare(SavedDiagnosis side) => Share(side, Bad(side));

    private static double Share(SavedDiagnosis side, long count) => (double)count / Math.Max(1, side.Logins.Count);

    private string Speed()
    {
        var means = $"from {Format.Time(Before.Logins.MeanMs)} to {Format.Time(After.Logins.MeanMs)}";
        var amount =
            $"{Format.Time(Math.Abs(ChangeMs))} ({Format.Percent(Math.Abs(ChangeMs) / Math.Max(Before.Logins.MeanMs, double.Epsilon))})";
        var noise = $"the noise of {Format.Time(NoiseMs ?? 0)}";
        return Trend switch
        {
            Trend.Unknown => "Too few logins succeeded on one side to tell whether they got faster.",
            Trend.Same => $"Logins are no faster and no slower: the mean went {means}, which is within {noise}.",
            _ => $"Logins got {Json.Name(Trend)} by {amount}: the mean went {means}, which is beyond {noise}.",
        };
    }

    private string? Failures() =>
        Bad(Before) + Bad(After) == 0
            ? null
            : $"{Format.Whole(Bad(After))} of {Format.Count(After.Logins.Count, "login")} now fail or hang, "
                + $"where {Format.Whole(Bad(Before))} of {Format.Whole(Before.Logins.Count)} did.";
}
