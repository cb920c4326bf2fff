using TokenSigningBench.Core.Text;

namespace TokenSigningBench.Benchmarks.Suites;

public static class SuiteCatalogue
{
    private const string Everything = "all";

    public static IReadOnlyList<Suite> All { get; } =
    [
        DefaultSuite.Suite,
        AlgorithmsSuite.Suite,
        HandlersSuite.Suite,
        KeyLoadingSuite.Suite,
        Pbkdf2Suite.Suite,
        IterationsSuite.Suite,
        PasswordShapeSuite.Suite,
        BcryptSuite.Suite,
        MemoryHardSuite.Suite,
        GcSuite.Suite,
        ThreadsSuite.Suite,
    ];

    /// <summary>The named suites, or the default one if there are no names.</summary>
    public static IReadOnlyList<Suite> Select(IReadOnlyList<string> names) =>
        names.Count == 0 ? [DefaultSuite.Suite] : [.. names.SelectMany(Find).Distinct()];

    private static IReadOnlyList<Suite> Find(string name) =>
        name.Equals(Everything, StringComparison.OrdinalIgnoreCase) ? All
        : All.FirstOrDefault(suite => suite.Name.Equals(name, StringComparison.OrdinalIgnoreCase)) is { } found ? [found]
        : throw Names.Unknown("suite", name, All.Select(suite => suite.Name).Append(Everything));
}
