using System.CommandLine;
using TokenSigningBench.Core;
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
    private readonly PriceOption _prices;
    private readonly Option<string> _out = SharedOptions.Text(
        "--out",
        "DIR",
        "A folder with no report yet, to write to (default: none for one run, results/<time>-comparison for several)"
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
        Add(_failOn);
        _prices = new(this, "LABEL=PRICE", "A run's machine's price an hour; repeatable");
        AddAll(_out, _json);
        SetAction(Run);
    }

    private int Run(ParseResult parsed)
    {
        var limit = parsed.Read(_failOn, Limit);
        var paths = UsageError.RefuseOptions(this, parsed.GetValue(_runs));
        var comparison = Comparison.Of(Invocation.Interruptibly(parsed, _ => paths.Select(RunReader.Read).ToList()));
        var gate = limit is null ? null : SlowdownGate.Judge(comparison, limit.Value);
        var prices = _prices
            .Read(parsed, [.. comparison.Runs.Select(run => run.Label)], "run labelled")
            .ConvertAll(price => LoginPrice.Of(comparison.Runs.First(run => run.Label == price.Key), price.Value));
        var slower = comparison.Changes.Where(change => limit is { } share && change.IsSlowerBy(share)).ToList();
        var output = new ComparisonOutput(comparison)
        {
            Prices = prices,
            Slower = slower,
            Gate = gate,
        };
        var named = parsed.GetValue(_out);
        using var fresh = named is null && paths.Length > 1 ? RunFolder.ClaimBelow("results", DateTimeOffset.UtcNow, "comparison") : null;
        output.Publish(named ?? fresh?.Location, _terminal, parsed.GetValue(_json));
        return gate?.Announce(_terminal) ?? ExitCode.Done;
    }

    private static double Limit(string option, string text) =>
        text.StartsWith(Slower, StringComparison.Ordinal)
            ? Quantity.Share(option, text[Slower.Length..])
            : throw new InputException($"{option} '{text}' must be like slower:10%.");
}
