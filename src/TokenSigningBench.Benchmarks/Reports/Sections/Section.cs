using TokenSigningBench.Benchmarks.Runs;
using TokenSigningBench.Common.Documents;

namespace TokenSigningBench.Benchmarks.Reports.Sections;

/// <summary>One suite's part of a report.</summary>
internal sealed record Section(IReadOnlyList<Block> Blocks, IReadOnlyList<string> Conclusions)
{
    /// <summary>A table under its heading, or nothing if a filter left it no rows.</summary>
    public static IReadOnlyList<Block> Tabulate(
        string heading,
        IReadOnlyList<Measurement> rows,
        IReadOnlyList<Column<Measurement>> columns
    ) => rows.Count == 0 ? [] : [new Heading(heading), Table.Of(rows, columns)];
}
