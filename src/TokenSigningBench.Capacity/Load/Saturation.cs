using System.Text.Json.Serialization;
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
    /// <summary>More logins at once gave no more throughput.</summary>
    public bool HasLevelledOff { get; init; }

    /// <summary>There were fewer accounts than logins at once.</summary>
    public bool SharedAccounts { get; init; }

    [JsonIgnore]
    public string Scenario { get; init; } = Scenarios.Login;

    [JsonIgnore]
    public IReadOnlyList<string> Warnings { get; init; } = [];
}
