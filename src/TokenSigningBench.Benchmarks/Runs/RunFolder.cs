using System.Globalization;
using System.Text.RegularExpressions;
using TokenSigningBench.Common.Files;
using TokenSigningBench.Common.Text;

namespace TokenSigningBench.Benchmarks.Runs;

/// <summary>
/// A folder claimed for one run. Claiming it first means that a bad path fails before the work, not after.
/// </summary>
public sealed partial class RunFolder : IDisposable
{
    public const string RunFile = "run.json";
    public const string CsvFile = "measurements.csv";
    public const string MarkdownFile = "report.md";
    public const string HtmlFile = "report.html";

    private static readonly string[] Written = [RunFile, MarkdownFile, HtmlFile, CsvFile, "benchmarkdotnet.*", "*.svg"];

    private readonly IDisposable _lock;
    private readonly bool _created;

    private RunFolder(string path, IDisposable held, bool created)
    {
        Location = path;
        _lock = held;
        _created = created;
    }

    public string Location { get; }

    /// <summary>Claims exactly this folder.</summary>
    public static RunFolder Claim(string path) =>
        TryClaim(path)
        ?? throw new InputException(
            $"'{path}' already holds a run, a report or an SVG chart, or a run is being written there. "
                + "They are never overwritten: name another folder."
        );

    /// <summary>Claims a new folder, named for the time and the label, below <paramref name="parent"/>.</summary>
    public static RunFolder ClaimBelow(string parent, DateTimeOffset startedAt, string label)
    {
        var path = Path.Combine(parent, Name(startedAt, label));
        for (var attempt = 1; ; attempt++)
        {
            var name = attempt == 1 ? path : $"{path}-{attempt}";
            if (!Directory.Exists(name) && TryClaim(name) is { } folder)
                return folder;
        }
    }

    /// <summary>A name that sorts by time and that Windows, macOS and Linux all accept.</summary>
    public static string Name(DateTimeOffset startedAt, string label)
    {
        var slug = Unsafe().Replace(label, "-").Trim('-');
        var time = startedAt.UtcDateTime.ToString("yyyyMMdd-HHmmss", CultureInfo.InvariantCulture);
        return $"{time}-{slug[..Math.Min(slug.Length, 40)]}".TrimEnd('-');
    }

    public void Save(Run run) => AtomicFile.Write(Path.Combine(Location, RunFile), Json.Write(run));

    public void Dispose()
    {
        _lock.Dispose();
        if (_created && !Directory.EnumerateFileSystemEntries(Location).Any())
            Directory.Delete(Location);
    }

    private static RunFolder? TryClaim(string path)
    {
        var created = !Directory.Exists(path);
        if (FolderLock.TryAcquire(path) is not { } held)
            return null;
        if (!Written.Any(pattern => Directory.EnumerateFiles(path, pattern).Any()))
            return new(path, held, created);

        held.Dispose();
        return null;
    }

    [GeneratedRegex("[^A-Za-z0-9_]+")]
    private static partial Regex Unsafe();
}
