using System.Text.Json.Serialization;
using TokenSigningBench.Client;
using TokenSigningBench.Common.Statistics;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Crypto.Servers;

namespace TokenSigningBench.Capacity.Load;

/// <summary>What logins cost a real server, once it was warm.</summary>
/// <param name="CpuMs">The server's, for each login.</param>
/// <param name="WaitMs">What the p95 of logins made in turn has beyond that.</param>
/// <param name="PerSecond">The highest throughput that was reached.</param>
/// <param name="AtOnce">The logins that were under way then.</param>
/// <param name="BusyCores">The cores that it kept busy then.</param>
public sealed record Saturation(
    double CpuMs,
    double WaitMs,
    double PerSecond,
    int AtOnce,
    double BusyCores,
    bool HasCpuToSpare,
    long Logins
)
{
    private const double SpareShare = 0.6;
    private const double LeastBusyCores = 0.005;

    /// <summary>More logins at once gave no more throughput.</summary>
    public bool HasLevelledOff { get; init; }

    /// <summary>There were fewer accounts than logins at once.</summary>
    public bool SharedAccounts { get; init; }

    [JsonIgnore]
    public string Scenario { get; init; } = Scenarios.Login;

    [JsonIgnore]
    public IReadOnlyList<string> Warnings { get; init; } = [];

    /// <param name="serverCores">Those that the server may use, if that is known.</param>
    /// <param name="freeCores">Those that making the load left to it.</param>
    internal static Saturation Of(Ramp ramp, LoginSettings login, double? serverCores, double freeCores)
    {
        var full = ramp.Full;
        if (full.BusyCores <= LeastBusyCores)
        {
            throw new MeasurementException(
                "That process did no work during the logins. Name the one that serves this URL."
            );
        }

        var costliest = full.CpuMs > ramp.Steady.CpuMs ? full : ramp.Steady;
        var waitMs = Math.Max(0, ramp.Alone.LoginsMs.Percentile(0.95) - Math.Max(costliest.CpuMs, ramp.Alone.CpuMs));
        var availableCores = Math.Min(serverCores ?? 1, Math.Max(1, freeCores));
        var usedFewCores = ramp.IsLevel && full.BusyCores < SpareShare * availableCores;
        var lackedCores = full.ServerWaitMs > full.ServerCpuMs;
        var hasCpuToSpare = usedFewCores && !lackedCores;
        var logins = full.LoginsMs.Count + ramp.Steady.LoginsMs.Count;
        return new(costliest.CpuMs, waitMs, full.PerSecond, full.AtOnce, full.BusyCores, hasCpuToSpare, logins)
        {
            Scenario = login.Scenario,
            HasLevelledOff = ramp.IsLevel,
            SharedAccounts = login.SharesAccounts(full.AtOnce),
            Warnings = [.. Doubts()],
        };

        IEnumerable<string> Doubts()
        {
            if (usedFewCores && lackedCores)
            {
                yield return "Other processes held this machine's cores, so the server's highest rate was not seen, "
                    + "and its wait is overstated. Its cost for each login holds.";
            }
            if (ramp.IsLevel && login.SharesAccounts(full.AtOnce))
            {
                yield return $"The {full.AtOnce} logins at once shared an account. A server may limit one account's "
                    + "checks, and its rate is then not its capacity. Give --accounts FILE.";
            }

            // The saturated stretch lasts about three steps.
            if (costliest.IsCompiling || full.CpuMs < Math.Pow(Ramp.Settled, 3) * ramp.Warm.CpuMs)
            {
                var share = Format.Percent(costliest.CompilingShare);
                var fall = costliest.IsCompiling
                    ? $"will fall by {share} or more, which is the share that it still spent on compiling"
                    : "may fall";
                yield return $"The server was not warm yet, so its cost for each login {fall}. Run this again now.";
            }
            if (serverCores is null && ramp.IsLevel)
            {
                var meaning = hasCpuToSpare
                    ? "If its container is limited to about that many, raise the limit and run this again."
                    : "If it has more than that, something else is the limit, and more cores will not help.";
                yield return $"The server levelled off with {Format.Number(full.BusyCores)} cores busy, "
                    + $"and its metrics do not say how many it may use. {meaning}";
            }
            if (login.Cookie is not null)
            {
                yield return "These logins had a session and checked no password. "
                    + "One that checks a password costs more.";
            }
        }
    }
}
