using TokenSigningBench.Core.Servers;

namespace TokenSigningBench.Core.Sizing;

/// <summary>One part of a request's CPU time.</summary>
/// <param name="Source">Where the figure came from, in words.</param>
public sealed record CostPart(string Name, double Ms, string Source)
{
    public const string Hash = "password hash",
        Signing = "signing",
        Decryption = "decryption",
        Secret = "client secret",
        Overhead = "overhead",
        Whole = "everything";
}

/// <summary>One kind of request at the peak.</summary>
public sealed record Demand(string Kind, double PerSecond, int Signatures, IReadOnlyList<CostPart> Parts)
{
    public double CpuMs => Parts.Sum(part => part.Ms);

    /// <summary>The same with one part scaled, to show what a change would save.</summary>
    public Demand Scale(string name, double factor) =>
        this with
        {
            Parts = [.. Parts.Select(part => part.Name == name ? part with { Ms = part.Ms * factor } : part)],
        };
}

/// <summary>What the cores must achieve.</summary>
/// <param name="Headroom">The share by which every rate is raised.</param>
/// <param name="SignerLatencyMs">A remote signer's round trip, which costs time but no CPU.</param>
/// <param name="SignerQuota">Its most signatures a second.</param>
/// <param name="HashMemoryBytes">What one password check holds while it runs.</param>
public sealed record Goal(
    double P95Ms,
    double Headroom = 0,
    int Nodes = 1,
    double? SignerLatencyMs = null,
    double? SignerQuota = null,
    double HashMemoryBytes = 0
)
{
    public Demand Leading(IReadOnlyList<Demand> demands) =>
        demands.FirstOrDefault(demand => demand.Kind == Scenarios.Login) ?? demands.MaxBy(OwnMs)!;

    /// <summary>A request's time with no queue.</summary>
    public double OwnMs(Demand demand) => demand.CpuMs + (demand.Signatures * (SignerLatencyMs ?? 0));
}
