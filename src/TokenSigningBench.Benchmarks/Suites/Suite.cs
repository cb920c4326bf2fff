namespace TokenSigningBench.Benchmarks.Suites;

/// <summary>Cases that answer one question by changing one thing against a control.</summary>
public sealed record Suite(string Name, string Description, Func<IEnumerable<Case>> Cases);
