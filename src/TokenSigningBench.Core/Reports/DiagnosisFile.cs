using TokenSigningBench.Core.Files;

namespace TokenSigningBench.Core.Reports;

/// <summary>The file of <c>diagnose --out</c>: HTML if its name says so, and otherwise Markdown.</summary>
public sealed record DiagnosisFile(string Location)
{
    private bool IsHtml => Path.GetExtension(Location).ToUpperInvariant() is ".HTML" or ".HTM";

    /// <summary>Only an earlier diagnosis may be replaced: a slip of the hand could name a key.</summary>
    public static DiagnosisFile Claim(string path)
    {
        var file = Directory.Exists(path) || Path.EndsInDirectorySeparator(path) ? Path.Combine(path, "diagnosis.md") : path;
        if (File.Exists(file) && !IsDiagnosis([.. File.ReadLines(file).Take(10)]))
            throw new InputException($"--out '{file}' exists and is not a diagnosis, so it is not overwritten. Name another file.");

        FolderLock.EnsureWritable(Path.GetFullPath(Path.Combine(file, "..")));
        return new(file);
    }

    public void Write(Document document) =>
        AtomicFile.Write(Location, IsHtml ? HtmlRenderer.Render(document) : MarkdownRenderer.Render(document));

    private static bool IsDiagnosis(string[] start) =>
        start is [] or [$"# {DiagnosisReport.Title}", ..] || start.Contains($"<title>{DiagnosisReport.Title}</title>");
}
