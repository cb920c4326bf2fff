using TokenSigningBench.Core.Costs;
using TokenSigningBench.Core.Servers;
using TokenSigningBench.Core.Text;

namespace TokenSigningBench.Core.Sizing;

/// <summary>One part of a request's CPU time.</summary>
/// <param name="Source">Where the figure came from, in words.</param>
public sealed record DemandPart(string Name, double Ms, string Source)
{
    public const string Overhead = "overhead";
    public const string Whole = "everything";

    public static string NameOf(PartName part) => part == PartName.PasswordCheck ? "password hash" : Json.Name(part).Replace('-', ' ');
}

/// <summary>One kind of request at the peak.</summary>
public sealed record Demand(string Kind, double PerSecond, int Signatures, IReadOnlyList<DemandPart> Parts)
{
    public double CpuMs => Parts.Sum(part => part.Ms);

    public static Demand Of(Peak peak, RequestCost cost, DemandPart overhead)
    {
        var parts = cost
            .Parts.GroupBy(part => part.Name)
            .OrderBy(group => group.Key)
            .Select(group => Describe([.. group], cost.Model.Server));
        return new(peak.Scenario, peak.PerSecond, cost.Model.Signatures, [.. parts, overhead]);
    }

    private static DemandPart Describe(List<RequestPart> alike, ServerProfile server)
    {
        var each = alike[0].Each;
        var speed = (server.Speed, each.ServerFactor) switch
        {
            (null, _) => "",
            (_, { } factor) => $", × {Format.Trimmed(factor)} for {server.ShortName} (our own study; an estimate)",
            ({ } study, null) => $"; {server.ShortName}'s {study.Language} will be slower, by an unknown factor",
        };
        var source = $"{alike.Sum(part => part.Count)} × {each.What}: {each.Native.SourceInWords()}{speed}";
        return new(DemandPart.NameOf(alike[0].Name), alike.Sum(part => part.ServerMs), source);
    }
}
