using System.Runtime;

namespace TokenSigningBench.Benchmarks;

public sealed record GcMode(bool Server, bool Concurrent)
{
    /// <summary>The runtime's default first.</summary>
    public static IReadOnlyList<GcMode> All { get; } =
    [new(false, true), new(false, false), new(true, true), new(true, false)];

    public static GcMode Current => new(GCSettings.IsServerGC, GCSettings.LatencyMode != GCLatencyMode.Batch);

    public override string ToString() =>
        $"{(Server ? "server" : "workstation")}, {(Concurrent ? "concurrent" : "non-concurrent")}";
}
