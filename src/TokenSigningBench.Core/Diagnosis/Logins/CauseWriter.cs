using TokenSigningBench.Core.Diagnosis.Causes;
using TokenSigningBench.Core.Diagnostics.Model;
using TokenSigningBench.Core.Text;

namespace TokenSigningBench.Core.Diagnosis.Logins;

/// <summary>Makes a cause of a suspect, and says in plain words whom it hits and what it costs them.</summary>
internal sealed class CauseWriter(Trace trace, LoginSet set)
{
    private const string Occasional =
        "Look for what happens only now and then: a cache that expires, a time-out and retry, a lock, a full connection pool, or one bad node.";
    private const string AtThatHour = "Look for what else runs then, on the server or its database: a backup, an import or a scan.";
    private const string ReadTheLog = "Find the exception in the server's log, and give it to tsb diagnose FILE.";
    private const string ReadTheExceptions = "Start with the log's exceptions, which follow.";
    private const string UnderLoad =
        "Logins wait for each other: for cores, threads, a lock or the database. tsb size says how many cores that rate needs.";

    /// <summary>What no login is known to have waited for.</summary>
    public static Cause? OfClue(Clue clue, Trace trace, Thresholds thresholds)
    {
        var request = new TracedRequest("", LoginStep.Service, Outcome.Succeeded, null, [clue.Span]);
        var suspect = new Suspect([new(new([request]), request, clue.Span)], 1);
        return
            CauseFinder.Of(suspect.Parts[0], trace) is { } finder && (clue.IsException || suspect.Ms > finder.LimitMs(suspect, thresholds))
            ? Write(finder, suspect, trace, loginMs: null) with
            {
                Message = clue.Sentence,
                Fix = clue.Fix ?? finder.Fix(suspect, trace),
            }
            : null;
    }

    public Cause Steady(CauseFinder finder, Suspect suspect, IReadOnlyCollection<TracedLogin> logins)
    {
        var ms = LoginSet.MeanMs(logins);
        var subject = set switch
        {
            { Concurrency: { } count } => $"With {count} at once, a login",
            { Noun: "login" } => "Your login",
            _ => $"A {set.Noun}",
        };
        var refusal = logins.All(login => login.Outcome == Outcome.Refused)
            ? $", and is then refused with {logins.First().Requests[^1].Status}"
            : "";
        var cause = Write(finder, suspect, trace, ms) with { Concurrency = set.Concurrency };
        cause = cause with { Message = $"{subject} takes {Format.Time(ms)}{refusal}. {Part(finder, suspect, cause)}" };
        return set.Concurrency is not null && finder.IsVague ? Unknown(cause, QueueingCause.Queueing, UnderLoad) : cause;
    }

    public Cause Slowdown(
        CauseFinder finder,
        Suspect suspect,
        IReadOnlyCollection<TracedLogin> slow,
        IReadOnlyCollection<TracedLogin> others
    )
    {
        var (ms, count, pattern) = (LoginSet.MeanMs(slow), LoginSet.Weigh(slow), Pattern.Of(slow, set, trace.HasDates));
        var cause = Write(finder, suspect, trace, ms) with { Affects = Affects(slow), Concurrency = set.Concurrency ?? pattern.Crowd };
        var crowd = set.Concurrency is null ? "" : " made at once";
        var usual =
            others.Count > 0 && LoginSet.MeanMs(others) < ms ? $", where a usual one takes {Format.Time(LoginSet.MeanMs(others))}" : "";
        var message = $"{set.InWords(count)}{crowd} took {Format.Time(ms)}{pattern.When}{usual}. {pattern.Meaning}";
        cause = cause with { Message = message + Part(finder, suspect, cause) };

        // With nothing known of the time itself, when it comes is the best clue.
        if (finder is not (UnexplainedCause or PasswordStepCause or SlowMetadataCause))
            return cause;
        return pattern.IsLoad || set.Concurrency is not null
            ? Unknown(cause, QueueingCause.Queueing, UnderLoad)
            : Unknown(cause, StallsCause.Stalls, pattern.When.Length > 0 ? AtThatHour : Occasional);
    }

    /// <param name="finder">Null, and the suspect too, if they ended before anything had taken long.</param>
    public Cause Failure(CauseFinder? finder, Suspect? suspect, IReadOnlyCollection<TracedLogin> logins)
    {
        var last = logins.First().Requests[^1];
        var (count, ms) = (LoginSet.Weigh(logins), logins.Sum(login => login.Requests[^1].Ms * login.Weight) / LoginSet.Weigh(logins));
        var ending = last.Outcome switch
        {
            Outcome.Failed => last.Status is { } status ? $"failed with {status}" : "failed with no reply",
            Outcome.Abandoned => logins.First().IsOurs ? "got no reply" : $"{(count < 1.5 ? "was" : "were")} given up by the client",
            _ => "had still not ended",
        };
        var message =
            $"{set.InWords(count)}{(set.Concurrency is null ? "" : " made at once")} {ending}{Pattern.Of(logins, set, trace.HasDates).When}, after {Format.Time(ms)}";
        var unknown = new Cause(UnexplainedCause.Unexplained, Math.Round(ms, 3), null, last.Endpoint, null, Basis.Measured, "", null)
        {
            Message = $"{message} in {last.Endpoint}. This evidence does not show why",
            IsVague = true,
        };
        var cause = finder is null || suspect is null ? unknown : Write(finder, suspect, trace, ms);
        if (finder is not null && suspect is not null)
            cause = cause with { Message = $"{message}. {Part(finder, suspect, cause)}", ExpectedMs = null };
        if (cause.IsVague && finder is not OutsideCause)
        {
            cause =
                last.Outcome == Outcome.Failed
                    ? Unknown(cause, UnexplainedCause.Unexplained, trace.HasExceptions ? ReadTheExceptions : ReadTheLog)
                    : Unknown(cause, StallsCause.Stalls, Occasional);
        }
        return cause with { Affects = Affects(logins), Concurrency = set.Concurrency, EndsLogins = set.Matters(logins) };
    }

    private static Cause Write(CauseFinder finder, Suspect suspect, Trace trace, double? loginMs) =>
        new(
            finder.Id,
            suspect.Ms,
            suspect.Ms / loginMs,
            suspect.Endpoint,
            finder.Where(suspect),
            finder.BasisOf(suspect, trace),
            finder.Fix(suspect, trace),
            finder.IsVague ? null : loginMs - suspect.Ms + finder.RemainsMs(suspect, trace)
        )
        {
            Rivals = finder.Rivals(suspect, trace),
            IsVague = finder.IsVague,
            Place = finder.Where(suspect) is null ? null : suspect.Place,
        };

    private static string Part(CauseFinder finder, Suspect suspect, Cause cause)
    {
        var amount = cause switch
        {
            { Share: > 0.98 } => "Nearly all",
            { Basis: Basis.Estimated } => $"An estimated {Format.Time(cause.Ms)}",
            _ => Format.Time(cause.Ms),
        };
        var hedge = cause is { Basis: Basis.Suspected, IsVague: false } ? " probably" : "";
        var isSpread = suspect.ShareOf(part => part.Request.Endpoint == cause.Endpoint) < 0.9;
        var what = isSpread ? $"{finder.What(suspect).TrimEnd(',')}, mostly" : finder.What(suspect);
        var now = !finder.IsVague && suspect.ShareOf(part => part.Span.IsUnfinished) > 0.5 ? ", where it is still waiting" : "";
        return finder is UnexplainedCause
            ? $"{amount} of that is{(isSpread ? " mostly" : "")} in {cause.Endpoint}, and this evidence does not show why"
            : $"{amount} of that is{hedge} {what} in {cause.Endpoint}{now}";
    }

    private Cause Unknown(Cause cause, string id, string fix) =>
        cause with
        {
            Id = id,
            Basis = Basis.Estimated,
            Rivals = [],
            Fix = $"{fix} {trace.NextStep}",
        };

    private double? Affects(IEnumerable<TracedLogin> logins) =>
        LoginSet.Weigh(logins) / set.Count is < 0.9999 and var share ? Math.Round(share, 6) : null;
}
