using System.CommandLine;
using TokenSigningBench.Benchmarks.Reports;
using TokenSigningBench.Benchmarks.Runs;
using TokenSigningBench.Common.Documents;
using TokenSigningBench.Common.Files;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Diagnostics.Reports;
using TokenSigningBench.Output;

namespace TokenSigningBench.Commands;

internal sealed class ReportCommand : CommandWithExamples
{
    public const string Verb = "report";
    public const string Summary = "Show whether a fix worked, or show or compare benchmark runs.";

    private const string Slower = "slower:";

    private readonly Argument<string[]> _runs = new("RUN")
    {
        Description = "Runs' folders, or two diagnoses saved as JSON. The first is the baseline",
        Arity = ArgumentArity.OneOrMore,
    };
    private readonly Option<double?> _failOn = TypedOption.Of<double?>(
        "--fail-on",
        "slower:N%",
        "Exit with 1 if a case is certainly this much slower than the baseline, or failed; 3 if too noisy to tell",
        text => Limit("--fail-on", text)
    );
    private readonly PriceOption _prices;
    private readonly Option<string> _out = SharedOptions.Text(
        "--out",
        "DIR",
        "Where to write (default: the run's own folder, or results/<time>-comparison). For diagnoses, a file"
    );
    private readonly Option<bool> _json = SharedOptions.Json();
    private readonly Terminal _terminal;

    public ReportCommand(Terminal terminal)
        : base(Verb, Summary)
    {
        _terminal = terminal;
        Examples =
        [
            ("tsb report before.json after.json", "Did my fix make logins faster?"),
            ("tsb report before after --fail-on slower:10%", "Did anything get slower?"),
            ("tsb report a b --price a=0.096 --price b=0.068", "Which machine is the better buy?"),
        ];
        Add(_runs);
        Add(_failOn);
        _prices = new(this, "LABEL=PRICE", "A run's machine's price an hour; repeatable");
        AddAll(_out, _json);
        SetAction(Run);
    }

    private int Run(ParseResult parsed)
    {
        var limit = parsed.GetValue(_failOn);
        var paths = Wildcards.Expand(UsageError.RefuseOptions(this, parsed.GetValue(_runs)));
        var diagnoses = paths.Select(SavedDiagnosis.Read).OfType<SavedDiagnosis>().ToList();
        if (diagnoses.Count > 0)
            return ShowDiagnoses(parsed, diagnoses.Count == paths.Length ? diagnoses : [], limit);

        var comparison = Comparison.Of(Invocation.Interruptibly(parsed, _ => paths.Select(RunReader.Read).ToList()));
        var gate = limit is null ? null : SlowdownGate.Judge(comparison, limit.Value);
        var prices = _prices
            .Read(parsed, [.. comparison.Runs.Select(run => run.Label)], "run labelled")
            .ConvertAll(price => LoginPrice.Of(comparison.Runs.First(run => run.Label == price.Key), price.Value));
        var output = new ComparisonOutput(comparison) { Prices = prices, Gate = gate };
        var own = paths is [var path] ? FolderOf(path) : null;
        var named = parsed.GetValue(_out);
        if (
            named is not null
            && File.Exists(Path.Combine(named, RunFolder.RunFile))
            && (own is null || Path.GetRelativePath(own, named) != ".")
        )
        {
            throw new InputException(
                $"--out '{named}' holds another run, whose report is never overwritten. Name another folder."
            );
        }

        // A run's own report may have been edited, or be from a release that could not tell. Then the run is only
        // printed.
        using var fresh = (named ?? own) is null
            ? RunFolder.ClaimBelow("results", DateTimeOffset.UtcNow, "comparison")
            : null;
        var folder =
            named ?? fresh?.Location ?? (own is not null && ReportFiles.MayWrite(own, output.Document) ? own : null);
        output.Publish(folder, _terminal, parsed.GetValue(_json));
        return gate?.Announce(_terminal) ?? ExitCode.Done;
    }

    private int ShowDiagnoses(ParseResult parsed, List<SavedDiagnosis> diagnoses, double? limit)
    {
        parsed.RefuseUnused(this.Named("--price"), "on diagnoses");
        var change = diagnoses is [var before, var after] ? new DiagnosisChange(before, after) : null;
        var (result, document) = (diagnoses, change) switch
        {
            (_, not null) => ((object)change, ChangeReport.Build(change)),
            ([var only], _) when limit is null => (only, ChangeReport.Build(only)),
            _ => throw new InputException(
                "A diagnosis is compared with exactly one other: tsb report before.json after.json."
            ),
        };
        foreach (var file in parsed.GetValue(_out) is { } path ? ReportFile.Claim(path, "change") : [])
            file.Write(result, document);
        _terminal.Show(parsed.GetValue(_json), result, () => document);
        return limit is { } share && change is not null ? change.Judge(share).Announce(_terminal) : ExitCode.Done;
    }

    // A copy under another name has no folder of its own: the reports beside it are another run's.
    private static string? FolderOf(string run) =>
        Directory.Exists(run) ? Path.GetFullPath(run)
        : Path.GetFileName(run) == RunFolder.RunFile ? Path.GetDirectoryName(Path.GetFullPath(run))
        : null;

    private static double Limit(string option, string text) =>
        text.StartsWith(Slower, StringComparison.Ordinal)
            ? Quantity.Share(option, text[Slower.Length..])
            : throw new InputException($"{option} '{text}' must be like slower:10%.");
}
