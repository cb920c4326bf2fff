using System.CommandLine;
using System.Globalization;
using TokenSigningBench.Core;
using TokenSigningBench.Core.Files;
using TokenSigningBench.Core.Reports;
using TokenSigningBench.Core.Runs;
using TokenSigningBench.Core.Sizing;
using TokenSigningBench.Core.Text;
using TokenSigningBench.Output;

namespace TokenSigningBench.Commands;

internal sealed class ReportCommand : CommandWithExamples
{
    public const string Verb = "report";
    public const string Summary = "Show a saved run, or compare several.";

    private const string Slower = "slower:";

    private readonly Argument<string[]> _runs = new("RUN")
    {
        Description = "Runs' folders. The first is the baseline",
        Arity = ArgumentArity.OneOrMore,
    };
    private readonly Option<string> _failOn = SharedOptions.Text(
        "--fail-on",
        "slower:N%",
        "Exit with 1 if a case is certainly this much slower than the baseline, or failed; 3 if too noisy to tell"
    );
    private readonly Option<string[]> _price = new("--price")
    {
        Description = "A run's machine's price an hour; repeatable",
        HelpName = "LABEL=PRICE",
    };
    private readonly Option<string> _out = SharedOptions.Text(
        "--out",
        "DIR",
        "Where to write (default: the run's own folder, or results/<time>-comparison)"
    );
    private readonly Option<bool> _json = SharedOptions.Json();
    private readonly Terminal _terminal;

    public ReportCommand(Terminal terminal)
        : base(Verb, Summary)
    {
        _terminal = terminal;
        Examples =
        [
            ("tsb report before after --fail-on slower:10%", "Did anything get slower?"),
            ("tsb report a b --price a=0.096 --price b=0.068", "Which machine is the better buy?"),
        ];
        Add(_runs);
        AddAll(_failOn, _price, _out, _json);
        SetAction(Run);
    }

    /// <summary>Writes and prints a report of one run, or a comparison of several.</summary>
    public static void Publish(
        Comparison comparison,
        IReadOnlyList<LoginPrice> prices,
        IReadOnlyList<Change> slower,
        string folder,
        Terminal terminal,
        bool json,
        GateResult? gate = null
    )
    {
        var document = comparison.Runs is [var only] ? RunReport.Build(only) : ComparisonReport.Build(comparison);
        document = document with { Blocks = [.. document.Blocks, .. ComparisonReport.Prices(prices)] };
        ReportFiles.Write(folder, document);
        var runs = comparison.Runs.Select(run => new
        {
            run.Label,
            run.StartedAt,
            run.Partial,
            run.Machine,
        });
        terminal.Show(
            json,
            new
            {
                runs,
                comparison.Changes,
                prices,
                slower,
                gate,
            },
            () => document
        );
        terminal.ShowReport(json, folder);
    }

    private int Run(ParseResult parsed)
    {
        var limit = parsed.Read(_failOn, Limit);
        var paths = UsageError.RefuseOptions(this, parsed.GetValue(_runs));
        var comparison = Comparison.Of([.. paths.Select(RunReader.Read)]);
        var gate = limit is null ? null : SlowdownGate.Judge(comparison, limit.Value);
        var prices = (parsed.GetValue(_price) ?? []).Select(text => Price(comparison, text)).ToList();
        var slower = comparison.Changes.Where(change => limit is { } share && change.IsSlowerBy(share)).ToList();
        var own = paths is [var path] ? Path.GetFullPath(Directory.Exists(path) ? path : Path.Combine(path, "..")) : null;
        var folder = parsed.GetValue(_out) ?? own ?? Path.Combine("results", RunFolder.Name(DateTimeOffset.UtcNow, "comparison"));
        if (File.Exists(Path.Combine(folder, RunFolder.RunFile)) && Path.GetRelativePath(own ?? Path.GetTempPath(), folder) != ".")
            throw new InputException($"--out '{folder}' holds another run, whose report is never overwritten. Name another folder.");

        FolderLock.EnsureWritable(folder);
        Publish(comparison, prices, slower, folder, _terminal, parsed.GetValue(_json), gate);
        return gate?.Announce(_terminal) ?? ExitCode.Done;
    }

    private static double Limit(string option, string text) =>
        text.StartsWith(Slower, StringComparison.Ordinal)
            ? Quantity.Share(option, text[Slower.Length..])
            : throw new InputException($"{option} '{text}' must be like slower:10%.");

    // A label may itself hold an equals sign.
    private static LoginPrice Price(Comparison comparison, string text)
    {
        var split = text.LastIndexOf('=');
        var isNumber = double.TryParse(
            text.AsSpan(split + 1),
            NumberStyles.AllowDecimalPoint,
            CultureInfo.InvariantCulture,
            out var perHour
        );
        if (split <= 0 || !isNumber || perHour is not (> 0 and < 1e9))
            throw new InputException($"--price '{text}' must be a run's label and a price an hour, like web-01=0.096.");

        var run = comparison.Runs.FirstOrDefault(each => each.Label == text[..split]);
        return LoginPrice.Of(
            run ?? throw Names.Unknown("run labelled", text[..split], comparison.Runs.Select(each => each.Label)),
            perHour
        );
    }
}
