using TokenSigningBench.Core.Files;
using TokenSigningBench.Core.Runs;

namespace TokenSigningBench.Core.Reports;

/// <summary>A report as files: Markdown with its charts beside it, and one page of HTML.</summary>
public static class ReportFiles
{
    public static void Save(RunFolder folder, Run run)
    {
        // The measurements go first: everything else can be made again from them.
        folder.Save(run);
        AtomicFile.Write(Path.Combine(folder.Location, RunFolder.CsvFile), CsvRenderer.Render(run));
        Write(folder.Location, RunReport.Build(run));
    }

    public static void Write(string folder, Document document)
    {
        foreach (var chart in document.Blocks.OfType<Chart>())
            AtomicFile.Write(Path.Combine(folder, chart.FileName), SvgRenderer.Render(chart));
        AtomicFile.Write(Path.Combine(folder, RunFolder.MarkdownFile), MarkdownRenderer.Render(document));
        AtomicFile.Write(Path.Combine(folder, RunFolder.HtmlFile), HtmlRenderer.Render(document));
    }
}
