using TokenSigningBench.Core.Text;
using TokenSigningBench.Core.Traces;

namespace TokenSigningBench.Core.Diagnosis.Causes;

/// <summary>Discovery and the JWKS are constant documents, and a client waits for them whenever its cache is empty.</summary>
internal sealed class SlowMetadataCause : IPatternFinder
{
    private const double LimitMs = 500;

    private const string Fix =
        "Cache that document on the server or its proxy, and look for keys or scopes that are loaded for each request. "
        + "Check that each client keeps it: one that fetches it for every login adds this time to every login.";

    public IEnumerable<Cause> Find(Scene scene) =>
        from request in scene.Trace.Metadata
        where request.Follows == Prelude.Traffic && !request.TimedOut
        group request by request.Endpoint into warm
        let ms = HourOfDay.Percentile(warm, 0.5)
        where ms > LimitMs
        select new Cause("slow-metadata", ms, null, warm.Key, null, Basis.Measured, Fix, null)
        {
            Headline = $"{warm.Key} takes {Format.Time(ms)} on a warm server, though its answer hardly ever changes",
        };
}
