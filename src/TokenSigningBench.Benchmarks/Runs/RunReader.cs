using System.Text.Json;
using TokenSigningBench.Common.Files;
using TokenSigningBench.Common.Text;

namespace TokenSigningBench.Benchmarks.Runs;

/// <summary>Opens a saved run of this format or an older one.</summary>
public static class RunReader
{
    private const int LargestBytes = 64 << 20;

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
        {
            throw new InputException(
                $"{path} is not a run. Name a folder that has a {RunFolder.RunFile}, or that file."
            );
        }

        var text = SmallFile.ReadText(file, LargestBytes, $"The run {file}");
        try
        {
            var json = JsonElement.Parse(
                text,
                new() { CommentHandling = JsonCommentHandling.Skip, AllowTrailingCommas = true }
            );
            return json.Number("formatVersion") switch
            {
                // Only JSON's null gives null, and that has no version.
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
            !run.Measurements.All(IsPossible)
            || run.Measurements.DistinctBy(m => m.Id).Count() != run.Measurements.Count
        )
        {
            throw Damaged(file, "a measurement is repeated or has an impossible time");
        }

        var byId = run.Measurements.ToLookup(m => m.Id);
        bool IsDescribed(SuiteCases? suite) =>
            suite is { Name: not null, Ids: not null }
            && suite.Ids.All(id => id is not null && byId[id].All(m => SuiteNeeds.AreMet(suite.Name, m.Work)));

        // The serialiser lets null into a list, and into a constructor's parameter that is missing.
        if (!run.Suites.All(IsDescribed) || run.Failed.Concat(run.Skipped).Any(omission => omission is null))
            throw Damaged(file, "a case lacks the description of its work");
        return run;
    }

    private static bool IsPossible(Measurement? measurement) =>
        measurement is { MeanMs: > 1e-9 and < 1e12, ErrorMs: >= 0 and < 1e15 }
        && measurement is { CostMs: > 1e-9 and < 1e12, CostErrorMs: >= 0 and < 1e15 };

    private static InputException Damaged(string file, string why) =>
        new($"{file} is damaged or is not a run: {why}. Copy it again, or repeat the run.");
}
