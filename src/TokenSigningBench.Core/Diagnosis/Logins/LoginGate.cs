using TokenSigningBench.Core.Diagnostics.Model;
using TokenSigningBench.Core.Runs;
using TokenSigningBench.Core.Text;

namespace TokenSigningBench.Core.Diagnosis.Logins;

/// <summary><c>--fail-on login:TIME</c>.</summary>
internal static class LoginGate
{
    private const double MostBad = 0.05;

    /// <param name="logins">Those of one piece of evidence.</param>
    /// <param name="others">Its other sets of requests. A slow one may be a login's, where it could not be told whose it is.</param>
    public static GateResult Judge(double limitMs, IReadOnlyList<TracedLogin> logins, IEnumerable<LoginSet> others, Coverage coverage)
    {
        var judged = others
            .Where(set => set.Logins.All(login => login.Requests[0].Step < LoginStep.Service))
            .Select(set => logins.Concat(set.Logins));
        var (bad, all) = judged
            .Prepend(logins)
            .Select(some => some.Where(login => LoginSet.IsTimed(login) || LoginSet.IsBad(login) || login.Ms > limitMs).ToList())
            .Select(some =>
                (Bad: LoginSet.Weigh(some.Where(login => LoginSet.IsBad(login) || login.Ms > limitMs)), All: LoginSet.Weigh(some))
            )
            .MaxBy(counts => counts.Bad / Math.Max(1, counts.All));
        var found =
            $"{Format.Whole(bad)} of {Format.Count((long)Math.Round(all), "login")} in {coverage.Source} failed, hung or took over {Format.Time(limitMs)}";
        if (bad > MostBad * all)
            return new([new(GateVerdict.Failed, "login", $"{found}, which is past {Format.Percent(MostBad)}.")]);

        var succeeded = LoginSet.Weigh(logins.Where(login => login.Outcome == Outcome.Succeeded));
        var why = coverage.Doubts is [var doubt, ..]
            ? doubt
            : $"It needs {Coverage.FewestLogins} completed logins, and has {Format.Whole(succeeded)}.";
        return coverage.MayCallHealthy(succeeded)
            ? new([])
            : new([new(GateVerdict.Inconclusive, "coverage", $"--fail-on cannot be judged by {coverage.Source}. {why}")]);
    }
}
