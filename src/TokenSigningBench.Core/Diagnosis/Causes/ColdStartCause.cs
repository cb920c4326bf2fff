using TokenSigningBench.Core.Text;
using TokenSigningBench.Core.Traces;

namespace TokenSigningBench.Core.Diagnosis.Causes;

/// <summary>The first logins compile code, build EF Core's model, open connections and fill caches.</summary>
internal sealed class ColdStartCause : IPatternFinder
{
    private const string Id = "cold-start";

    // Any .NET server's first login takes a second or so longer.
    private const double LimitMs = 2000;

    private const string Fix =
        "Keep the server running: turn on Always On on App Service, or set idleTimeout to 0 and startMode to AlwaysRunning on IIS, "
        + "and do not let it or its database scale to zero. After each start, send it a test login before it takes traffic.";

    public IEnumerable<Cause> Find(Scene scene)
    {
        if (scene[Occasion.Cold] is not { Ms: > LimitMs } cold)
            return FromMetadata(scene.Trace);

        var (subject, meaning) = cold.Requests.Any(request => request.Follows == Prelude.Start)
            ? ("The first login after the server starts takes", "That is a cold start, not a peak.")
            : ("A first login takes", "That looks like a cold start, after the server had started or been idle.");
        return [cold.ToCause(Id, subject, meaning, Fix, scene.PartsOf(cold.Login))];
    }

    // A server that sleeps is woken by whichever request comes first, and a client begins with discovery.
    private static IEnumerable<Cause> FromMetadata(Trace trace)
    {
        var causes =
            from request in trace.Metadata
            where !request.TimedOut
            group request by request.Endpoint into endpoint
            let isWarm = endpoint.ToLookup(request => request.Follows == Prelude.Traffic)
            where isWarm[true].Any() && isWarm[false].Any()
            let firstMs = isWarm[false].Max(request => request.Ms)
            let warmMs = HourOfDay.Percentile(isWarm[true], 0.5)
            where firstMs - isWarm[true].Max(request => request.Ms) > LimitMs
            orderby firstMs descending
            select new Cause(Id, firstMs - warmMs, null, endpoint.Key, null, Basis.Estimated, Fix, null)
            {
                Headline =
                    $"A first {endpoint.Key} takes {Format.Time(firstMs)}, and later ones {Format.Time(warmMs)}. That looks like a cold start",
            };
        return causes.Take(1);
    }
}
