using TokenSigningBench.Core.Text;
using TokenSigningBench.Core.Traces;

namespace TokenSigningBench.Core.Diagnosis.Causes;

/// <summary>Some logins are far slower than the rest, and neither a start nor a crowd explains it.</summary>
internal sealed class StallsCause : IPatternFinder
{
    private const string Id = "stalls";

    // A long log always has a few.
    private const double LeastAffected = 0.02;

    private const string Fix =
        "Look for what happens only now and then: a cache that expires, a time-out and retry, a lock, a full connection pool, or one bad node.";

    public IEnumerable<Cause> Find(Scene scene)
    {
        if (scene.Trace.Metadata.FirstOrDefault(request => request.TimedOut) is { } document)
        {
            yield return new(Id, document.Ms, null, document.Endpoint, null, Basis.Measured, $"{Fix} {scene.Trace.NextStep}", null)
            {
                Headline = $"{document.Endpoint} answered at first, and then stalled for at least {Format.Time(document.Ms)}",
            };
        }

        if (scene[Occasion.Stalled] is { Affects: >= LeastAffected } stalled)
        {
            var subject = $"{Format.Whole(stalled.Logins)} of {Format.Count(stalled.AllLogins, "login")} stalled. Such a login takes";
            var fix = $"{Fix} {scene.Trace.NextStep}";
            yield return stalled.ToCause(Id, subject, "The others are not the problem.", fix, scene.PartsOf(stalled.Login));
        }

        if (scene is { Traffic: { } traffic } && scene[Occasion.SlowHour] is { } slow)
        {
            var subject = $"A login {Episode.InWords(traffic.HoursOf(Occasion.SlowHour))} takes";
            var fix = $"Look for what else runs then, on the server or its database: a backup, an import or a scan. {scene.Trace.NextStep}";
            yield return slow.ToCause(
                Id,
                subject,
                "There are not many more logins then, so it is no peak.",
                fix,
                scene.PartsOf(slow.Login)
            );
        }
    }
}
