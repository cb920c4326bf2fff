using TokenSigningBench.Audit.Inputs;
using TokenSigningBench.Benchmarks.Runs;
using TokenSigningBench.Capacity.Load;
using TokenSigningBench.Crypto.Passwords;
using TokenSigningBench.Crypto.Servers;
using TokenSigningBench.Crypto.Signing;
using TokenSigningBench.Crypto.Timing;

namespace TokenSigningBench.Capacity.Sizing;

/// <summary>A peak, the server that must hold it, and whatever is known of its costs.</summary>
/// <param name="Runs">Saved runs to take costs from, which may be the real server's.</param>
public sealed record SizingRequest(
    IReadOnlyList<Peak> Peaks,
    Goal Goal,
    Setup Setup,
    CostChoices Choices,
    IReadOnlyList<Run> Runs,
    ServerProfile? Server,
    string? Flow
)
{
    /// <summary>What a login cost on the real server just now.</summary>
    public Saturation? Measured { get; init; }
}

/// <param name="CpuMs">The whole cost of one request, if the user knows it.</param>
public sealed record Peak(string Scenario, double PerSecond, double? CpuMs);

/// <summary>
/// What the user said of the cryptography. What is null comes from the inputs, or from the server's defaults.
/// </summary>
/// <param name="HashesSecrets">Whether client secrets are hashed slowly.</param>
public sealed record CostChoices(
    KeySpec? Key = null,
    HashSetting? Hash = null,
    Hasher Hasher = Hasher.Framework,
    bool? HashesSecrets = null,
    HashSetting? SecretHash = null,
    double? LoginOverheadMs = null
);

/// <summary>What the cores must achieve.</summary>
/// <param name="Headroom">The share by which every rate is raised.</param>
/// <param name="SignerLatencyMs">A remote signer's round trip, which costs time but no CPU.</param>
/// <param name="SignerQuota">Its most signatures a second.</param>
public sealed record Goal(
    double P95Ms,
    double Headroom = 0,
    int Nodes = 1,
    double? SignerLatencyMs = null,
    double? SignerQuota = null
)
{
    /// <summary>The most that the recommended cores may be busy.</summary>
    public double Utilisation { get; init; } = 0.7;

    /// <summary>What to run where cores are not the limit.</summary>
    public string DiagnoseCommand { get; init; } = "tsb diagnose URL --user NAME --pid ID";

    /// <summary>Where the signer's latency and quota were measured, and not supplied.</summary>
    public IReadOnlyList<SignerRate>? SignerRates { get; init; }

    /// <summary>The logins that were measured had too few accounts.</summary>
    public bool SharedAccounts { get; init; }

    public bool HasRemoteSigner => (SignerLatencyMs ?? SignerQuota) is not null;

    /// <summary>The request whose p95 is held: the login, or else the slowest.</summary>
    public Demand Leading(IReadOnlyList<Demand> demands) =>
        demands.OrderByDescending(demand => (demand.Kind == Scenarios.Login, OwnMs(demand))).First();

    /// <summary>A request's time with no queue.</summary>
    public double OwnMs(Demand demand) =>
        demand.CpuMs + demand.WaitMs + demand.InLaneMs + (demand.Signatures * (SignerLatencyMs ?? 0));
}
