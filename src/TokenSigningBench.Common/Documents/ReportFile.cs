using TokenSigningBench.Common.Files;
using TokenSigningBench.Common.Text;

namespace TokenSigningBench.Common.Documents;

/// <summary>An answer in one file: HTML or JSON if its name says so, and otherwise Markdown.</summary>
public sealed class ReportFile
{
    private ReportFile(string location) => Location = location;

    public string Location { get; }

    /// <summary>A file; or in a folder, Markdown and HTML of this name.</summary>
    public static IReadOnlyList<ReportFile> Claim(string path, string name) =>
        Directory.Exists(path) || Path.EndsInDirectorySeparator(path)
            ? [Claim(Path.Combine(path, $"{name}.md")), Claim(Path.Combine(path, $"{name}.html"))]
            : [Claim(path)];

    /// <param name="result">What <c>--json</c> prints. JSON has no room for a mark, so it is never replaced.</param>
    public void Write<T>(T result, Document document)
    {
        var text = Path.GetExtension(Location).ToUpperInvariant() switch
        {
            ".JSON" => Json.Write(result),
            ".HTML" or ".HTM" => ReportMark.Append(HtmlRenderer.Render(document)),
            _ => ReportMark.Append(
                MarkdownRenderer.Render(
                    document with
                    {
                        Blocks = [.. document.Blocks.Where(block => block is not Chart)],
                    }
                )
            ),
        };
        RequireReplaceable(Location);
        AtomicFile.Replace(Location, text);
    }

    public static void RequireReplaceable(string path)
    {
        if (!ReportMark.MayReplace(path))
        {
            throw new InputException(
                $"'{path}' exists and is no unedited report of ours, so it is not overwritten. Give another --out."
            );
        }
    }

    private static ReportFile Claim(string path)
    {
        RequireReplaceable(path);
        FolderLock.EnsureWritable(Path.GetFullPath(Path.Combine(path, "..")));
        return new(path);
    }
}
