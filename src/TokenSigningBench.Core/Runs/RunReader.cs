using System.Text.Json;
using TokenSigningBench.Core.Text;

namespace TokenSigningBench.Core.Runs;

/// <summary>Opens a saved run of this format or an older one.</summary>
public static class RunReader
{
    private const long LargestBytes = 64 << 20;

    private static readonly JsonSerializerOptions Strict = new(Json.Options)
    {
        ReadCommentHandling = JsonCommentHandling.Skip,
        AllowTrailingCommas = true,
    };

    /// <param name="path">A run's folder, or its <c>run.json</c>.</param>
    public static Run Read(string path)
    {
        var file = Directory.Exists(path) ? Path.Combine(path, RunFolder.RunFile) : path;
        if (!File.Exists(file))
            throw new InputException($"{path} is not a run. Name a folder that has a {RunFolder.RunFile}, or that file.");
        if (new FileInfo(file).Length > LargestBytes)
            throw new InputException($"{file} is larger than {Format.Bytes(LargestBytes)}, which is the limit for a run.");

        try
        {
            var json = JsonElement.Parse(
                File.ReadAllText(file),
                new() { CommentHandling = JsonCommentHandling.Skip, AllowTrailingCommas = true }
            );
            return json.Number("formatVersion") switch
            {
                Run.CurrentFormat => Check(json.Deserialize<Run>(Strict)!, file),
                > Run.CurrentFormat and var version => throw new InputException(
                    $"{file} has format version {version}, and this tsb reads up to {Run.CurrentFormat}. Update tsb."
                ),
                _ => throw Damaged(file, "it has no formatVersion"),
            };
        }
        catch (JsonException error)
        {
            throw Damaged(
                file,
                error.Path is { } field
                    ? $"{Format.Shorten(field)} is missing something or has the wrong type"
                    : $"it is not valid JSON, at line {error.LineNumber + 1}"
            );
        }
    }

    private static Run Check(Run run, string file)
    {
        if (
            run.Measurements.Any(m => m is null || !(m.MeanMs is > 1e-9 and < 1e12 && m.ErrorMs is >= 0 and < 1e15))
            || run.Measurements.DistinctBy(m => m.Id).Count() != run.Measurements.Count
        )
        {
            throw Damaged(file, "a measurement is repeated or has an impossible time");
        }

        // The reports take for granted what the suites write about each case, so making one is the test of it.
        try
        {
            _ = Reports.RunReport.Build(run);
            return run;
        }
        catch (Exception error) when (error is NullReferenceException or InvalidOperationException or ArgumentException or InputException)
        {
            throw Damaged(file, "a case lacks the description of its work");
        }
    }

    private static InputException Damaged(string file, string why) =>
        new($"{file} is damaged or is not a run: {why}. Copy it again, or repeat the run.");
}
