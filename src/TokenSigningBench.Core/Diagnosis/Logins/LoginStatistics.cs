using TokenSigningBench.Core.Diagnostics.Model;

namespace TokenSigningBench.Core.Diagnosis.Logins;

/// <summary>How the logins ended, and what they took. A login that did not succeed has a time here only if it was slow.</summary>
public sealed record LoginStatistics(
    long Count,
    long Succeeded,
    long Refused,
    long Failed,
    long Abandoned,
    long Running,
    double P50Ms,
    double P95Ms,
    double MaxMs
)
{
    public double MeanMs { get; init; }

    /// <summary>The standard error of the mean. Null with fewer than two times.</summary>
    public double? MeanErrorMs { get; init; }

    internal static LoginStatistics Of(IReadOnlyList<TracedLogin> logins, IReadOnlyList<TracedLogin> timed)
    {
        long Count(Outcome outcome) => (long)Math.Round(LoginSet.Weigh(logins.Where(login => login.Outcome == outcome)));
        double Percentile(double share) => TracedLogin.Percentile(timed, login => login.Ms, share);
        var meanMs = LoginSet.MeanMs(timed);
        var variance = timed.Sum(login => login.Weight * Math.Pow(login.Ms - meanMs, 2)) / LoginSet.Weigh(timed);
        return new(
            (long)Math.Round(LoginSet.Weigh(logins)),
            Count(Outcome.Succeeded),
            Count(Outcome.Refused),
            Count(Outcome.Failed),
            Count(Outcome.Abandoned),
            Count(Outcome.Running),
            Percentile(0.5),
            Percentile(0.95),
            timed.Select(login => Math.Round(login.Ms, 3)).DefaultIfEmpty().Max()
        )
        {
            MeanMs = meanMs,
            MeanErrorMs = timed.Count > 1 ? Math.Round(Math.Sqrt(variance / (timed.Count - 1)), 3) : null,
        };
    }
}
