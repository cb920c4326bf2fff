using TokenSigningBench.Core.Files;
using TokenSigningBench.Core.Text;

namespace TokenSigningBench.Core.Reports;

/// <summary>An answer in one new file: HTML or JSON if its name says so, and otherwise Markdown.</summary>
public sealed class ReportFile
{
    private ReportFile(string location) => Location = location;

    public string Location { get; }

    /// <summary>A file; or in a folder, Markdown and HTML of this name.</summary>
    public static IReadOnlyList<ReportFile> Claim(string path, string name) =>
        Directory.Exists(path) || Path.EndsInDirectorySeparator(path)
            ? [Claim(Path.Combine(path, $"{name}.md")), Claim(Path.Combine(path, $"{name}.html"))]
            : [Claim(path)];

    /// <summary>Even an earlier report is refused, as its reader may have edited it.</summary>
    public static void RequireAbsent(string path)
    {
        if (Path.Exists(path))
            throw new InputException($"'{path}' exists, and a file is not overwritten by a report. Give --out a new name.");
    }

    /// <param name="result">What <c>--json</c> prints.</param>
    public void Write<T>(T result, Document document) =>
        AtomicFile.WriteIfAbsent(
            Location,
            Path.GetExtension(Location).ToUpperInvariant() switch
            {
                ".JSON" => Json.Write(result),
                ".HTML" or ".HTM" => HtmlRenderer.Render(document),
                _ => MarkdownRenderer.Render(document),
            }
        );

    private static ReportFile Claim(string path)
    {
        RequireAbsent(path);
        FolderLock.EnsureWritable(Path.GetFullPath(Path.Combine(path, "..")));
        return new(path);
    }
}
