using System.Collections.Concurrent;
using TokenSigningBench.Core;
using TokenSigningBench.Core.Runs;
using TokenSigningBench.Output;

namespace TokenSigningBench.Remote;

/// <summary>The same benchmark on several hosts, which may run at once. One host's failure loses no other's run.</summary>
/// <param name="arguments">The benchmark's own arguments, with nothing in them that names a file here.</param>
/// <param name="label">Goes before each host's name.</param>
internal sealed class HostRuns(IReadOnlyList<string> arguments, string parent, string? label, Terminal terminal)
{
    private readonly ConcurrentDictionary<string, Run> _runs = [];
    private readonly ConcurrentBag<int> _exits = [ExitCode.Done];

    public string? SshConfig { get; init; }
    public string? Bundle { get; init; }

    public int Exit => _exits.Max();

    /// <summary>Null if the host gave none.</summary>
    public Run? RunOf(string host) => _runs.GetValueOrDefault(host);

    public async Task BenchAsync(string host, Ssh ssh, string? bundle, CancellationToken cancellation, string usualTemporary = "/tmp")
    {
        using var folder = RunFolder.ClaimBelow(parent, DateTimeOffset.UtcNow, host);
        var bench = new RemoteBench(ssh, bundle, line => terminal.Note($"{host}: {line}"), usualTemporary);
        var run = _runs[host] = await bench.RunAsync(
            [.. arguments, $"--label={(label is null ? host : $"{label} {host}")}"],
            folder,
            cancellation
        );
        if (run.Failed.Count > 0)
            _exits.Add(ExitCode.CouldNotMeasure);
    }

    /// <summary>Reports a failure of the work under the host's name, and goes on.</summary>
    public async Task TryAsync(string host, Func<Task> work)
    {
        try
        {
            await work();
        }
        catch (Exception error) when (error is InputException or MeasurementException or IOException or InvalidDataException)
        {
            Fail(host, error.Message, error is InputException ? ExitCode.BadInput : ExitCode.CouldNotMeasure);
        }
    }

    public void Fail(string host, string message, int exit = ExitCode.CouldNotMeasure)
    {
        terminal.Fail($"{host}: {message}");
        _exits.Add(exit);
    }
}
