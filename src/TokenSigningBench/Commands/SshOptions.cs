using System.CommandLine;
using TokenSigningBench.Core;
using TokenSigningBench.Core.Runs;
using TokenSigningBench.Output;
using TokenSigningBench.Remote;
using static TokenSigningBench.Commands.SharedOptions;

namespace TokenSigningBench.Commands;

/// <summary><c>tsb bench --ssh</c>: the same benchmark on each host in turn, then a comparison.</summary>
internal sealed class SshOptions
{
    private readonly Option<string[]> _hosts = new("--ssh")
    {
        Description = "Benchmark on this host, not here; repeatable",
        HelpName = "HOST",
    };
    private readonly Option<string> _config = Text("--ssh-config", "FILE", "The ssh configuration (default: your own)");
    private readonly Option<string> _bundle = Text("--bundle", "DIR", "A self-contained publish, for a host of another kind with no .NET");

    public SshOptions(Command command) => Array.ForEach<Option>([_hosts, _config, _bundle], command.Add);

    public bool HasHosts(ParseResult parsed) => parsed.GetValue(_hosts) is [_, ..];

    /// <param name="arguments">The benchmark's own arguments, with nothing in them that names a file here.</param>
    public async Task<int> RunAsync(
        ParseResult parsed,
        IReadOnlyList<string> arguments,
        RunOptions options,
        Terminal terminal,
        CancellationToken cancellation
    )
    {
        var hosts = parsed.GetRequiredValue(_hosts).Distinct().ToList();
        if (hosts.Find(host => host is "" or ['-', ..] || host.Any(char.IsWhiteSpace)) is { } bad)
            throw new InputException($"--ssh '{bad}' is not a host. Give a name, user@name or ssh://user@name:port.");

        using var parent = options.Claim(parsed, DateTimeOffset.UtcNow, "hosts");
        List<Run> runs = [];
        var exit = ExitCode.Done;
        foreach (var host in hosts)
        {
            using var folder = RunFolder.ClaimBelow(parent.Location, DateTimeOffset.UtcNow, host);
            try
            {
                var label = options.Label(parsed) is { } prefix ? $"{prefix} {host}" : host;
                var ssh = new Ssh(host, parsed.GetValue(_config));
                var bench = new RemoteBench(ssh, parsed.GetValue(_bundle), line => terminal.Note($"{host}: {line}"));
                runs.Add(await bench.RunAsync([.. arguments, $"--label={label}"], folder, cancellation));
                exit = runs[^1].Failed.Count > 0 ? ExitCode.CouldNotMeasure : exit;
            }
            catch (Exception error) when (error is InputException or MeasurementException or IOException or InvalidDataException)
            {
                // One host's failure loses no other's run.
                terminal.Fail($"{host}: {error.Message}");
                exit = Math.Max(exit, error is InputException ? ExitCode.BadInput : ExitCode.CouldNotMeasure);
            }
        }

        if (runs.Count > 0)
            ReportCommand.Publish(Comparison.Of(runs), [], [], parent.Location, terminal, options.WantsJson(parsed));
        return exit;
    }
}
