using System.Collections.Concurrent;
using TokenSigningBench.Benchmarks.Reports;
using TokenSigningBench.Benchmarks.Runs;
using TokenSigningBench.Output;

namespace TokenSigningBench.Remote;

/// <summary>
/// The same benchmark on several hosts, which may run at once. One host's failure loses no other's run.
/// </summary>
/// <param name="arguments">The benchmark's own arguments, with nothing in them that names a file here.</param>
/// <param name="label">Goes before each host's name.</param>
internal sealed class HostRuns(IReadOnlyList<string> arguments, string parent, string? label, Terminal terminal)
{
    private readonly ConcurrentDictionary<string, Run> _runs = [];
    private readonly ConcurrentBag<int> _exits = [ExitCode.Done];

    public string? SshConfig { get; init; }
    public required Bundles Bundles { get; init; }

    public int Exit => _exits.Max();

    /// <summary>Null if no host gave a run.</summary>
    /// <param name="hosts">In the order to show them.</param>
    public ComparisonOutput? Compare(
        IEnumerable<string> hosts,
        IEnumerable<KeyValuePair<string, double>> prices,
        double budgetMs
    )
    {
        if (hosts.Select(_runs.GetValueOrDefault).OfType<Run>().ToList() is not [_, ..] runs)
            return null;

        var priced = prices
            .Where(price => _runs.ContainsKey(price.Key))
            .Select(price => LoginPrice.TryOf(_runs[price.Key], price.Value, runs, budgetMs));
        return new(Comparison.Of(runs))
        {
            Prices = [.. priced.OfType<LoginPrice>()],
            Fits = BudgetFit.Of(runs, budgetMs),
        };
    }

    public async Task BenchAsync(string host, Ssh ssh, CancellationToken cancellation, string usualTemporary = "/tmp")
    {
        using var folder = RunFolder.ClaimBelow(parent, DateTimeOffset.UtcNow, host);
        void Relay(string line)
        {
            // The host's own report goes with its temporary folder.
            if (!line.StartsWith("Report: ", StringComparison.Ordinal))
                terminal.Note($"{host}: {line}");
        }

        var bench = new RemoteBench(ssh, Bundles, Relay, usualTemporary);
        var run = _runs[host] = await bench.RunAsync(
            [.. arguments, $"--label={(label is null ? host : $"{label} {host}")}"],
            folder,
            cancellation
        );
        terminal.Note($"{host}: Saved in {folder.Location}");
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
        catch (Exception error)
            when (error is InputException or MeasurementException or IOException or InvalidDataException)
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
