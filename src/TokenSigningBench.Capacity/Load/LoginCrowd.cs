using System.Collections.Concurrent;
using System.Diagnostics;
using TokenSigningBench.Client;

namespace TokenSigningBench.Capacity.Load;

/// <summary>The logins of one stretch of load, all of which succeeded.</summary>
/// <param name="ServerWaitMs">How long the server's threads were ready to run and had no core.</param>
/// <param name="OwnCores">The cores that making the load kept busy here.</param>
internal sealed record Stretch(
    int AtOnce,
    IReadOnlyList<double> LoginsMs,
    double Seconds,
    double ServerCpuMs,
    double ServerWaitMs,
    double OwnCores
)
{
    /// <summary>The share of the server's CPU time that went into compiling.</summary>
    public double CompilingShare { get; init; }

    public double PerSecond => LoginsMs.Count / Seconds;

    public double CpuMs => ServerCpuMs / LoginsMs.Count;

    public double BusyCores => ServerCpuMs / 1000 / Seconds;
}

/// <summary>Makes logins side by side, each visitor over its own connection. The first error ends them all.</summary>
internal sealed class LoginCrowd(Func<TimedHttpClient> connect, LoginFlows flows, LoginSettings login, ServerCpu cpu)
{
    /// <summary>
    /// Every login that it starts is finished and counted, so the server's CPU time is that of whole logins.
    /// </summary>
    /// <param name="perSecond">Null for each visitor to log in again at once.</param>
    public async Task<Stretch> RunAsync(int atOnce, double seconds, double? perSecond, CancellationToken cancellation)
    {
        ConcurrentQueue<double> loginsMs = [];
        var (serverMs, ownMs, clock) = (
            await ReadCpuAsync(cancellation),
            Environment.CpuUsage.TotalTime,
            Stopwatch.StartNew()
        );
        var (waitedMs, compilerMs) = (cpu.WaitedMs(), cpu.CompilerMs());
        var visitors = new ParallelOptions { MaxDegreeOfParallelism = atOnce, CancellationToken = cancellation };
        await Parallel.ForAsync(
            0,
            atOnce,
            visitors,
            async (visitor, stop) =>
            {
                using var http = connect();
                var flow = flows.Over(http, login.ForVisitor(visitor), stop);
                for (
                    var turn = 0;
                    turn == 0
                        || Math.Max(clock.Elapsed.TotalSeconds, ((turn * atOnce) + visitor) / perSecond ?? 0) < seconds;
                    turn++
                )
                {
                    await Task.Delay(
                        TimeSpan.FromSeconds(
                            Math.Max(0, (((turn * atOnce) + visitor) / perSecond) - clock.Elapsed.TotalSeconds ?? 0)
                        ),
                        stop
                    );
                    loginsMs.Enqueue(
                        (await flow.RunAsync(login.NewSession(flows.Address))).Hops.Sum(hop => hop.Reply.Ms)
                    );
                }
            }
        );
        var elapsed = clock.Elapsed;
        var usedMs = await ReadCpuAsync(cancellation) - serverMs;
        var compilingMs = cpu.CompilerMs().Sum(thread => thread.Value - compilerMs.GetValueOrDefault(thread.Key));
        return new(
            atOnce,
            [.. loginsMs],
            elapsed.TotalSeconds,
            usedMs,
            cpu.WaitedMs() - waitedMs,
            (Environment.CpuUsage.TotalTime - ownMs) / elapsed
        )
        {
            CompilingShare = compilingMs / Math.Max(1, usedMs),
        };
    }

    private async Task<double> ReadCpuAsync(CancellationToken cancellation) =>
        await cpu.ReadMsAsync(cancellation)
        ?? throw new MeasurementException("The server's CPU time can no longer be read. It may have exited.");
}
