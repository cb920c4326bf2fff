using TokenSigningBench.Core.Diagnosis.Causes;
using TokenSigningBench.Core.Live;
using TokenSigningBench.Core.Traces;

namespace TokenSigningBench.Core.Diagnosis;

/// <summary>The causes that timings from outside support. Nothing was measured on the server, so nothing is ruled out.</summary>
internal static class OutsideCauses
{
    public static List<Cause> Of(LiveVerdict verdict, Observations seen, LoginTimes? own)
    {
        List<Cause> causes = [];
        if (verdict is { Fix: { } fix, ExpectedMs: { } expectedMs })
        {
            var (id, ms, basis) = verdict.Cause switch
            {
                Culprit.Signing => ("signing", verdict.SigningMs, Basis.Estimated),
                Culprit.PasswordCheck => ("password-hash", verdict.PasswordCheckMs, Basis.Suspected),
                _ => ("unexplained", verdict.ElsewhereMs, Basis.Estimated),
            };
            causes.Add(new(id, ms, ms / verdict.TotalMs, null, null, basis, fix, expectedMs));
        }

        var aloneMs = seen.Login.Sum(step => step.MedianMs);
        if (own?.ConcurrentMs is { } loadedMs && loadedMs - aloneMs > Math.Max(aloneMs, verdict.Thresholds.ElsewhereMs))
        {
            const string Fix = "Logins wait for each other: for cores, for threads or for a lock. Add --pid on the server to see which.";
            causes.Add(
                new("queueing", loadedMs - aloneMs, 1 - (aloneMs / loadedMs), null, null, Basis.Measured, Fix, aloneMs)
                {
                    What = "waiting for the other logins",
                    Concurrency = own.Concurrency,
                }
            );
        }

        return [.. causes.OrderByDescending(cause => cause.Ms)];
    }
}
