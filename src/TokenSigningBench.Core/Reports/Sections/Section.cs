namespace TokenSigningBench.Core.Reports.Sections;

/// <summary>One suite's part of a report.</summary>
public sealed record Section(IReadOnlyList<Block> Blocks, IReadOnlyList<string> Conclusions);
