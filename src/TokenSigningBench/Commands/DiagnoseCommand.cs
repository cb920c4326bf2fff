using System.CommandLine;
using TokenSigningBench.Benchmarks;
using TokenSigningBench.Core;
using TokenSigningBench.Core.Diagnosis;
using TokenSigningBench.Core.Files;
using TokenSigningBench.Core.Reports;
using TokenSigningBench.Output;

namespace TokenSigningBench.Commands;

internal sealed class DiagnoseCommand : CommandWithExamples
{
    private readonly Option<string> _observed = SharedOptions.Text("--observed", "TIME", "How long a login takes on your server, to be split into its parts");
    private readonly Option<string> _budget = SharedOptions.Text("--budget", "TIME", "The longest that a password check should take", "1s");
    private readonly Option<string> _failOn = SharedOptions.Text("--fail-on", "warning|error", "Exit with 1 if there is a finding this grave");
    private readonly Option<string> _out = SharedOptions.Text("--out", "FILE", "Also write the diagnosis as Markdown, with no secret in it");
    private readonly Option<bool> _json = SharedOptions.Json();
    private readonly InputOptions _inputs;
    private readonly Terminal _terminal;

    public DiagnoseCommand(Terminal terminal)
        : base("diagnose", "Find why a login is slow, and whether its keys and hashes are sound.")
    {
        _terminal = terminal;
        Examples =
        [
            ("tsb diagnose signing.pfx users.csv", "What does a login cost with these?"),
            ("tsb diagnose realm.json --observed 500ms", "How much of my 500 ms is cryptography?"),
            ("tsb diagnose --from-env TOKEN", "A token from the browser"),
        ];
        _inputs = new(this, "Certificates, keys, tokens, password hashes or realm exports: files, folders, or - for standard input");
        AddAll(_observed, _budget, _failOn, _out, _json);
        SetAction(RunAsync);
    }

    private async Task<int> RunAsync(ParseResult parsed, CancellationToken cancellation)
    {
        var (observedMs, budgetMs) = (parsed.Read(_observed, Quantity.Milliseconds), parsed.Read(_budget, Quantity.Milliseconds)!.Value);
        Severity? failOn = parsed.GetValue(_failOn) is { } level ? Enum.Parse<Severity>(Names.Choose("severity", level, ["warning", "error"]), ignoreCase: true) : null;
        var (server, flow) = (_inputs.Server(parsed), _inputs.Flow(parsed));
        var sources = _inputs.Sources(parsed, _inputs.Arguments(parsed));
        if (sources.Count == 0)
            throw new InputException("There is nothing to diagnose. Name a certificate, a token, a file of hashes or a realm export. See 'tsb diagnose --help'.");

        var markdown = parsed.GetValue(_out) is { } path ? ClaimOutput(path) : null;
        var setup = await _inputs.ReadAsync(parsed, sources, _terminal, cancellation);
        OptimizedBuild.Require(typeof(CostMeter).Assembly);
        var costs = CostMeter.Measure(setup, withReload: observedMs is not null, cancellation);
        var result = DiagnosisResult.Of(new(setup, costs, LoginModel.Infer(setup, server, flow), budgetMs, DateTimeOffset.UtcNow), observedMs);

        var json = parsed.GetValue(_json);
        foreach (var unread in setup.Inputs.Where(input => json && input.Error is not null))
            _terminal.Warn($"{unread.Name}: {unread.Error}");
        _terminal.Show(json, result, () => DiagnosisReport.Build(result));
        if (markdown is not null)
        {
            AtomicFile.Write(markdown, MarkdownRenderer.Render(DiagnosisReport.Build(result)));
            _terminal.ShowPath(json, "Diagnosis", markdown);
        }

        return result.Findings.Any(finding => finding.Severity >= failOn) ? ExitCode.GateFailed : ExitCode.Done;
    }

    // Only an earlier diagnosis may be replaced: a slip of the hand could name a key.
    private static string ClaimOutput(string path)
    {
        var file = Directory.Exists(path) || Path.EndsInDirectorySeparator(path) ? Path.Combine(path, "diagnosis.md") : path;
        if (File.Exists(file) && File.ReadLines(file).FirstOrDefault() is not (null or $"# {DiagnosisReport.Title}"))
            throw new InputException($"--out '{file}' exists and is not a diagnosis, so it is not overwritten. Name another file.");
        FolderLock.EnsureWritable(Path.GetDirectoryName(Path.GetFullPath(file))!);
        return file;
    }
}
