namespace TokenSigningBench.Benchmarks.Suites;

/// <summary>Cases that answer one question by changing one thing against a control.</summary>
/// <param name="Options">The names of the <see cref="SuiteOptions"/> that it reads.</param>
public sealed record Suite(
    string Name,
    string Description,
    Func<SuiteOptions, IEnumerable<Case>> Cases,
    params IReadOnlyList<string> Options
);
