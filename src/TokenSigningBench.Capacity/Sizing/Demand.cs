using System.Text.Json.Serialization;
using TokenSigningBench.Audit.Costs;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Crypto.Servers;

namespace TokenSigningBench.Capacity.Sizing;

/// <summary>One part of a request's CPU time.</summary>
/// <param name="Source">Where the figure came from, in words.</param>
public sealed record DemandPart(string Name, double Ms, string Source)
{
    public const string Overhead = "overhead";
    public const string Whole = "everything";

    /// <summary>
    /// The standard deviation of its samples as a share of <see cref="Ms"/>; zero where none were taken.
    /// </summary>
    [JsonIgnore]
    public double Variation { get; init; }

    /// <summary>
    /// The safe end of its range. It is the same where the cost was measured on the server, or supplied.
    /// </summary>
    public double SustainedMs { get; init; } = Ms;

    /// <summary>
    /// For a pooled hash: how much longer it lasts than its share of the CPU, as it runs beside others.
    /// </summary>
    public double? InLaneMs { get; init; }

    public static string NameOf(PartName part) =>
        part == PartName.PasswordCheck ? "password hash" : Json.Name(part).Replace('-', ' ');
}

/// <summary>One kind of request at the peak.</summary>
public sealed record Demand(string Kind, double PerSecond, int Signatures, IReadOnlyList<DemandPart> Parts)
{
    // Work takes longer in a server than in a loop, as the other requests' work empties the caches (docs/accuracy.md).
    private const double InServerFactor = 1.15;

    public double CpuMs => Parts.Sum(part => part.Ms);

    /// <summary>
    /// What one waits for, such as a database or another service, at its p95. It is known only from a real server.
    /// </summary>
    public double WaitMs { get; init; }

    /// <summary>The rate at which the server levelled off with CPU to spare, if it did.</summary>
    public double? CeilingPerSecond { get; init; }

    [JsonIgnore]
    public double InLaneMs => Parts.Sum(part => part.InLaneMs ?? 0);

    /// <summary>The parts' deviations add up, as a core that slows one part slows the others too.</summary>
    public double Variation => Parts.Sum(part => part.Ms * part.Variation) / CpuMs;

    public Demand Sustained() =>
        this with
        {
            Parts =
            [
                .. Parts.Select(part =>
                    part with
                    {
                        Ms = part.SustainedMs,
                        InLaneMs = part.InLaneMs * part.SustainedMs / part.Ms,
                    }
                ),
            ],
        };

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
        var basis = each.IsGuess ? "a guess" : "our own study; an estimate";
        var speed = each.ServerFactor is { } factor
            ? $", × {Format.Trimmed(factor)} for {server.ShortName} ({basis})"
            : "";
        var source = $"{alike.Sum(part => part.Count)} × {each.What}: {each.Native.SourceInWords()}{speed}";
        return new(DemandPart.NameOf(alike[0].Name), alike.Sum(part => part.ServerMs), source)
        {
            Variation = each.Native.Variation,
            InLaneMs = each.Native.Lanes > 1 ? alike.Sum(part => part.ServerMs) * (each.Native.Lanes - 1) : null,
            SustainedMs =
                alike.Sum(part => part.ServerMs) * each.Native.Slowdown * each.SlowStartFactor * InServerFactor,
        };
    }
}
