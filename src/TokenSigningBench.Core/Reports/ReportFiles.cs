using TokenSigningBench.Core.Files;

namespace TokenSigningBench.Core.Reports;

/// <summary>A report as files: Markdown with its charts beside it, and one page of HTML.</summary>
public static class ReportFiles
{
    public const string Markdown = "report.md",
        Html = "report.html";

    public static void Write(string folder, Document document)
    {
        foreach (var chart in document.Blocks.OfType<Chart>())
            AtomicFile.Write(Path.Combine(folder, chart.FileName), SvgRenderer.Render(chart));
        AtomicFile.Write(Path.Combine(folder, Markdown), MarkdownRenderer.Render(document));
        AtomicFile.Write(Path.Combine(folder, Html), HtmlRenderer.Render(document));
    }
}
