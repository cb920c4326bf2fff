using TokenSigningBench.Core.Diagnosis.Causes;
using TokenSigningBench.Core.Diagnostics.Model;

namespace TokenSigningBench.Core.Diagnosis.Logins;

/// <summary>Finds what stands out in one set of logins: in the usual ones, in the slow ones and in those that failed.</summary>
internal sealed class CauseSearch
{
    // A part that is noticeable in itself is still not why a very slow login is slow.
    private const double LeastShare = 0.03;

    // One or two stray requests are no pattern, unless they are all that there is.
    private const int FewestForSteady = 3;

    private readonly Thresholds _thresholds;
    private readonly HashSet<TracedLogin> _cold;
    private readonly CauseWriter _writer;

    public CauseSearch(Trace trace, LoginSet set, Thresholds thresholds)
    {
        (Set, _thresholds) = (set, thresholds);
        _cold = [.. set.Cold()];
        var parts =
            from login in set.Logins
            from request in login.Requests
            from span in request.Spans
            select new LoginSpan(login, request, span, _cold.Contains(login));
        Parts = parts.ToLookup(part => CauseFinder.Of(part, trace));

        var ended = set.Logins.Where(login => !_cold.Contains(login) && LoginSet.IsTimed(login)).ToLookup(login => login.Outcome);
        var complete = ended[ended.Contains(Outcome.Succeeded) ? Outcome.Succeeded : Outcome.Refused];
        var medianMs = TracedLogin.Percentile(complete, login => login.Ms, 0.5);
        Usual = [.. complete.Where(login => login.Ms <= medianMs + Math.Max(LoginSet.StallMs, medianMs))];
        _writer = new(trace, set);
    }

    public LoginSet Set { get; }

    public ILookup<CauseFinder?, LoginSpan> Parts { get; }

    /// <summary>The logins that are neither slow, cold nor failed.</summary>
    public HashSet<TracedLogin> Usual { get; }

    /// <summary>Those that people waited for. The login with which we warm a server up is none of them.</summary>
    public IEnumerable<TracedLogin> Counted => Set.Logins.Where(login => !(login.IsOurs && _cold.Contains(login)));

    /// <summary>A cause's mean time in a usual login.</summary>
    public double UsualMs(CauseFinder finder) =>
        new Suspect([.. Parts[finder].Where(part => Usual.Contains(part.Login))], Math.Max(1, LoginSet.Weigh(Usual))).Ms;

    public IEnumerable<Cause> Slowdowns(CauseFinder finder, bool isAll)
    {
        var causes = Parts[finder]
            .GroupBy(part => finder.KeyOf(part.Span))
            .SelectMany(parts => Judge(finder, [.. parts], 1, isAll))
            .ToList();

        // Several of a kind may stand out only together.
        return causes.Count > 0 ? causes : Judge(finder, [.. Parts[finder]], 2, isAll);
    }

    /// <summary>For each way in which logins ended badly, what their last request spent most on.</summary>
    public IEnumerable<Cause> Failures()
    {
        // One that is no older than logins that ended is as slow as they are, and need not hang.
        var slowMs = TracedLogin.Percentile(Set.Logins.Where(login => login.Outcome == Outcome.Succeeded), login => login.Ms, 0.95);
        var bad = Set.Logins.Where(login => LoginSet.IsBad(login) && (login.Outcome != Outcome.Running || login.Ms > slowMs));
        foreach (var alike in bad.GroupBy(login => (login.Outcome, login.Requests[^1].Status, login.Requests[^1].Endpoint)))
        {
            var logins = alike.ToHashSet();
            var suspects =
                from claimed in Parts
                where claimed.Key is not null
                from part in claimed
                where logins.Contains(part.Login) && ReferenceEquals(part.Request, part.Login.Requests[^1])
                group part by (Finder: claimed.Key, Key: claimed.Key?.KeyOf(part.Span)) into parts
                let suspect = new Suspect([.. parts], LoginSet.Weigh(logins))
                where suspect.Ms > parts.Key.Finder.LimitMs(suspect, _thresholds)
                orderby suspect.ShareOf(part => part.Span.IsUnfinished) > 0.5 descending, suspect.Ms descending
                select (parts.Key.Finder, Suspect: suspect);
            var (finder, most) = suspects.FirstOrDefault();
            yield return _writer.Failure(finder, most, logins);
        }
    }

    private IEnumerable<Cause> Judge(CauseFinder finder, List<LoginSpan> parts, double limitFactor, bool isAll)
    {
        var msIn = parts.AggregateBy(part => part.Login, 0.0, (ms, part) => ms + part.Span.Ms).ToDictionary();
        var limitMs = limitFactor * finder.LimitMs(new(parts, 1), _thresholds);
        double Ms(TracedLogin login) => msIn.GetValueOrDefault(login);
        Suspect In(IReadOnlyCollection<TracedLogin> logins)
        {
            var chosen = logins.ToHashSet();
            return new(parts.FindAll(part => chosen.Contains(part.Login)), LoginSet.Weigh(logins));
        }

        // A login that broke off, or was cold, does not show that a part is quick.
        var logins = Set
            .Logins.Where(login =>
                Ms(login) > limitMs
                    ? login.Outcome != Outcome.Running || LoginSet.IsTimed(login)
                    : login.Outcome == Outcome.Succeeded && !_cold.Contains(login)
            )
            .ToList();

        // One that is still running has only begun to show how slow it is.
        var endedMs = TracedLogin.Percentile(logins.Where(login => login.Outcome != Outcome.Running && Ms(login) > limitMs), Ms, 0.5);
        logins.RemoveAll(login => login.Outcome == Outcome.Running && Ms(login) < endedMs);
        var medianMs = TracedLogin.Percentile(logins, Ms, 0.5);
        var isSteady = medianMs > limitMs;
        var slowFromMs = Math.Max(limitMs, medianMs + Math.Max(LoginSet.StallMs, medianMs));
        var isSlow = logins.ToLookup(login => Ms(login) > slowFromMs);
        List<TracedLogin> slow = [.. isSlow[true]];
        if (Set.Matters(slow) || (slow.Count > 0 && slow.TrueForAll(_cold.Contains)))
        {
            yield return _writer.Slowdown(finder, In(slow), slow, Usual);
            logins = [.. isSlow[false]];
        }

        // Rare stalls are no part of every login, so they count only up to where a stall begins.
        var meanMs = logins.Sum(login => login.Weight * Math.Min(Ms(login), slowFromMs)) / LoginSet.Weigh(logins);
        var isEnough = isAll || Set.Count >= FewestForSteady || medianMs > LoginSet.StallMs;
        if (!isEnough || !(isSteady || meanMs > limitMs) || meanMs < LeastShare * LoginSet.MeanMs(logins))
            yield break;

        var isHit = logins.ToLookup(login => Ms(login) > limitMs);
        List<TracedLogin> hit = [.. isHit[true]];
        var sparesSome = isHit[false].Any() && In([.. isHit[false]]).Ms < 0.1 * In(hit).Ms;
        yield return sparesSome ? _writer.Slowdown(finder, In(hit), hit, [.. isHit[false]]) : _writer.Steady(finder, In(logins), logins);
    }
}
