using TokenSigningBench.Benchmarks.Runs;
using TokenSigningBench.Common.Documents;
using TokenSigningBench.Common.Files;

namespace TokenSigningBench.Benchmarks.Reports;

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

    /// <summary>Writes none of them if one would replace a file that is not ours, or that was edited.</summary>
    public static void Write(string folder, Document document)
    {
        var files = Render(folder, document);
        FolderLock.EnsureWritable(folder);
        foreach (var path in files.Keys)
            ReportFile.RequireReplaceable(path);
        foreach (var (path, text) in files)
            AtomicFile.Replace(path, ReportMark.Append(text));
    }

    public static bool MayWrite(string folder, Document document) =>
        Render(folder, document).Keys.All(ReportMark.MayReplace);

    private static Dictionary<string, string> Render(string folder, Document document)
    {
        var files = document
            .Blocks.OfType<Chart>()
            .ToDictionary(chart => Path.Combine(folder, chart.FileName), SvgRenderer.Render);
        files[Path.Combine(folder, RunFolder.MarkdownFile)] = MarkdownRenderer.Render(document);
        files[Path.Combine(folder, RunFolder.HtmlFile)] = HtmlRenderer.Render(document);
        return files;
    }
}
