using TokenSigningBench.Core.Traces;

namespace TokenSigningBench.Core.Diagnosis.Causes;

/// <summary>The first logins compile code, build EF Core's model, open connections and fill caches.</summary>
internal sealed class ColdStartCause : IPatternFinder
{
    // Any .NET server's first login takes a second or so longer.
    private const double LimitMs = 2000;

    private const string Fix =
        "Keep the server running: turn on Always On on App Service, or set idleTimeout to 0 and startMode to AlwaysRunning on IIS, "
        + "and do not let it or its database scale to zero. After each start, send it a test login before it takes traffic.";

    public IEnumerable<Cause> Find(Scene scene)
    {
        if (scene[Occasion.Cold] is not { Ms: > LimitMs } cold)
            return [];

        var (subject, meaning) = cold.Requests.Any(request => request.Follows == Prelude.Start)
            ? ("The first login after the server starts takes", "That is a cold start, not a peak.")
            : ("A first login takes", "That looks like a cold start, after the server had started or been idle.");
        return [cold.ToCause("cold-start", subject, meaning, Fix, scene.PartsOf(cold.Login))];
    }
}
