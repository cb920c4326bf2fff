using System.Text;
using System.Text.RegularExpressions;
using TokenSigningBench.Core.Files;

namespace TokenSigningBench.Core.Reports;

/// <summary>A report in one file: HTML if its name says so, and otherwise Markdown. It replaces only an earlier report.</summary>
public sealed partial class ReportFile
{
    private const string Mark = "<!-- TokenSigningBench wrote this file, and may replace it. -->\n";

    // How a run's reports begin, and a diagnosis of release 1.0. They have no mark.
    [GeneratedRegex(@"\A(?:# Diagnosis\n\n- |# TokenSigningBench: |<!doctype html>.*<title>TokenSigningBench: )", RegexOptions.Singleline)]
    private static partial Regex Unmarked();

    private ReportFile(string location) => Location = location;

    public string Location { get; }

    private bool IsHtml => Path.GetExtension(Location).ToUpperInvariant() is ".HTML" or ".HTM";

    /// <summary>A file; or in a folder, Markdown and HTML of this name.</summary>
    public static IReadOnlyList<ReportFile> Claim(string path, string name) =>
        Directory.Exists(path) || Path.EndsInDirectorySeparator(path)
            ? [Claim(Path.Combine(path, $"{name}.md")), Claim(Path.Combine(path, $"{name}.html"))]
            : [Claim(path)];

    public static ReportFile Claim(string path)
    {
        RequireOurs(path);
        FolderLock.EnsureWritable(Path.GetFullPath(Path.Combine(path, "..")));
        return new(path);
    }

    /// <summary>Refuses a path that holds anything but a report or a chart that we wrote.</summary>
    public static void RequireOurs(string path)
    {
        if (Path.Exists(path) && !IsReport(path))
            throw new InputException($"'{path}' exists and is not one of our reports, so it is not overwritten. Give another --out.");
    }

    public void Write(Document document) =>
        AtomicFile.Write(Location, $"{(IsHtml ? HtmlRenderer.Render(document) : MarkdownRenderer.Render(document))}\n{Mark}");

    private static bool IsReport(string path)
    {
        if (!SmallFile.HasContent(path))
            return IsEmptyFile(path);

        const int EndBytes = 600;
        using var file = File.OpenRead(path);
        using var reader = new BinaryReader(file);
        string Read() => Encoding.UTF8.GetString(reader.ReadBytes(EndBytes)).ReplaceLineEndings("\n");

        var start = Read();
        file.Position = Math.Max(0, file.Length - EndBytes);
        return Read().EndsWith(Mark, StringComparison.Ordinal) || Unmarked().IsMatch(start) || SvgRenderer.Drew(start);
    }

    // As mktemp leaves one. .NET does not tell a file's type, but a device or a pipe has no length to set.
    private static bool IsEmptyFile(string path)
    {
        try
        {
            using var file = new FileStream(path, FileMode.Open, FileAccess.ReadWrite);
            file.SetLength(file.Length);
            return true;
        }
        catch (Exception error) when (error is NotSupportedException or ArgumentException || FileErrors.Is(error))
        {
            return false;
        }
    }
}
