namespace TokenSigningBench.Capacity.Load;

/// <summary>The logins of one stretch of load, all of which succeeded.</summary>
/// <param name="ServerWaitMs">How long the server's threads were ready to run and had no core.</param>
/// <param name="OwnCores">The cores that making the load kept busy here.</param>
internal sealed record Stretch(
    int AtOnce,
    IReadOnlyList<double> LoginsMs,
    double Seconds,
    double ServerCpuMs,
    double ServerWaitMs,
    double OwnCores
)
{
    // Keycloak was within a twentieth of its final cost once it compiled for less than this share of its time.
    private const double WarmCompilingShare = 0.05;

    /// <summary>The share of the server's CPU time that went into compiling.</summary>
    public double CompilingShare { get; init; }

    public bool IsCompiling => CompilingShare >= WarmCompilingShare;

    public double PerSecond => LoginsMs.Count / Seconds;

    public double CpuMs => ServerCpuMs / LoginsMs.Count;

    public double BusyCores => ServerCpuMs / 1000 / Seconds;
}
