using TokenSigningBench.Core.Text;
using TokenSigningBench.Core.Traces;

namespace TokenSigningBench.Core.Diagnosis.Causes;

/// <summary>Logins that are slow only beside others, where the evidence does not show what they wait for.</summary>
internal sealed class LoadCause : IPatternFinder
{
    private const string Id = "queueing";

    public IEnumerable<Cause> Find(Scene scene)
    {
        var causes = UnderLoad(scene).ToList();
        if (scene.Trace.LateHeartbeatsMs is not [_, ..] late)
            return causes;

        // A paused virtual machine or a long collection delays the heartbeat too, so the warning proves nothing.
        var warning =
            $"Kestrel warned {Format.Count(late.Count, "time")} that its thread pool may be starved: its heartbeat took up to {Format.Time(late.Max())}";
        var fix = $"Look for .Result, .Wait(), GetResult() or Thread.Sleep in a request, and await instead. {scene.Trace.NextStep}";
        var starved = causes.MaxBy(cause => cause.Ms) is { } worst
            ? worst with
            {
                Id = "thread-starvation",
                Basis = Basis.Suspected,
                Fix = fix,
                Headline = $"{warning}. {worst.Headline}",
                Rivals = [Id],
            }
            : new("thread-starvation", late.Max(), null, null, null, Basis.Suspected, fix, null) { Headline = warning };
        return [starved];
    }

    private static IEnumerable<Cause> UnderLoad(Scene scene)
    {
        if (scene.Traffic is not { } traffic)
            yield break;

        var fix =
            "Logins wait for each other: for cores, threads, a lock or the database. tsb size says how many cores that rate needs. "
            + scene.Trace.NextStep;
        if (scene[Occasion.Peak] is { } peak)
        {
            var subject = $"A login {Episode.InWords(traffic.HoursOf(Occasion.Peak))} takes";
            var rise =
                traffic.HoursOf(Occasion.Peak).Average(hour => hour.Logins) / traffic.HoursOf(Occasion.Usual).Average(hour => hour.Logins);
            var meaning = $"There are {Format.Times(rise)} as many logins then, so it is a peak, not a cold start.";
            yield return peak.ToCause(Id, subject, meaning, fix, scene.PartsOf(peak.Login));
        }

        // Stalls hit a crowd as they hit anyone.
        var stallsMs = scene[Occasion.Stalled] is { } stalled ? stalled.Ms * stalled.Affects : 0;
        if (scene[Occasion.Crowded] is { } crowded && traffic.IsMuchLonger(crowded.UsualMs + crowded.Ms, crowded.UsualMs + stallsMs))
        {
            var most = crowded.Requests.Max(request => request.AtOnce);
            var isOurs = crowded.Requests.All(request => request.Login is not null);
            var subject = $"With {(isOurs ? "" : "up to ")}{most} at once, a login takes";
            var cause = crowded.ToCause(Id, subject, "It is slow only beside others.", fix, scene.PartsOf(crowded.Login));
            yield return cause with
            {
                Concurrency = most,
            };
        }
    }
}
