using System.CommandLine;
using TokenSigningBench.Benchmarks;
using TokenSigningBench.Benchmarks.Reports;
using TokenSigningBench.Benchmarks.Runs;
using TokenSigningBench.Common.Documents;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Output;

namespace TokenSigningBench.Commands;

/// <summary>The options of a command that saves a run, and the steps that such commands share.</summary>
internal sealed class RunOptions
{
    private readonly Option<string> _label = new("--label")
    {
        Description = "A name for the run (default: the machine's name)",
        HelpName = "TEXT",
    };
    private readonly Option<string> _out = new("--out")
    {
        Description = "Save the run in exactly this folder (default: results/<time>-<label>)",
        HelpName = "DIR",
    };
    private readonly Option<bool> _json = SharedOptions.Json();

    public RunOptions(Command command)
    {
        command.Add(_label);
        command.Add(_out);
        command.Add(_json);
    }

    public bool WantsJson(ParseResult parsed) => parsed.GetValue(_json);

    public string? Label(ParseResult parsed) =>
        parsed.GetValue(_label) is { } given && !string.IsNullOrWhiteSpace(given) ? given : null;

    public RunFolder Claim(ParseResult parsed, DateTimeOffset startedAt, string name) =>
        parsed.GetValue(_out) is { } path ? RunFolder.Claim(path) : RunFolder.ClaimBelow("results", startedAt, name);

    /// <summary>Claims the run's folder, and returns it with a run that has no measurements yet.</summary>
    public (RunFolder Folder, Run Run) Start(ParseResult parsed)
    {
        var startedAt = DateTimeOffset.FromUnixTimeSeconds(DateTimeOffset.UtcNow.ToUnixTimeSeconds());
        var label = Label(parsed) ?? Environment.MachineName;
        var folder = Claim(parsed, startedAt, label);
        return (
            folder,
            new Run
            {
                Label = label,
                StartedAt = startedAt,
                ToolVersion = Provenance.ToolVersion.Split('+')[0],
                Machine = MachineProbe.Describe(),
                Measurements = [],
            }
        );
    }

    /// <summary>Saves the run, then prints its report and where it is.</summary>
    /// <param name="answer">Printed above the report.</param>
    public void Finish(
        ParseResult parsed,
        Terminal terminal,
        RunFolder folder,
        Run run,
        params IReadOnlyList<Block> answer
    )
    {
        ReportFiles.Save(folder, run);
        var report = RunReport.Build(run);
        terminal.Show(WantsJson(parsed), run, () => report with { Blocks = [.. answer, .. report.Blocks] });
        terminal.ShowReport(WantsJson(parsed), folder.Location);
    }
}
