using TokenSigningBench.Common.Text;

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

    private static IEnumerable<Suite> Find(string name)
    {
        var chosen = Names.Choose("suite", name, [.. All.Select(suite => suite.Name), Everything]);
        return All.Where(suite => chosen == Everything || chosen == suite.Name);
    }
}
