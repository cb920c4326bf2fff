using TokenSigningBench.Benchmarks.Reports;
using TokenSigningBench.Benchmarks.Runs;
using TokenSigningBench.Common.Documents;

namespace TokenSigningBench.Output;

/// <summary>A report of one run or a comparison of several, with whatever was asked about them.</summary>
internal sealed record ComparisonOutput(Comparison Comparison)
{
    public IReadOnlyList<LoginPrice> Prices { get; init; } = [];
    public IReadOnlyList<BudgetFit>? Fits { get; init; }
    public GateResult? Gate { get; init; }

    public Document Document
    {
        get
        {
            var report = Comparison.Runs is [var only] ? RunReport.Build(only) : ComparisonReport.Build(Comparison);
            return report with
            {
                Blocks = [.. ComparisonReport.Fits(Fits ?? []), .. report.Blocks, .. ComparisonReport.Prices(Prices)],
            };
        }
    }

    /// <param name="folder">Null to print only.</param>
    public void Publish(string? folder, Terminal terminal, bool json)
    {
        var document = Document;
        if (folder is not null)
            ReportFiles.Write(folder, document);

        var runs = Comparison.Runs.Select(run => new
        {
            run.Label,
            run.StartedAt,
            run.Partial,
            run.Machine,
        });
        terminal.Show(
            json,
            new
            {
                runs,
                Comparison.Changes,
                Prices,
                Gate,
                Fits,
            },
            () => document
        );
        if (folder is not null)
            terminal.ShowReport(json, folder);
    }
}
