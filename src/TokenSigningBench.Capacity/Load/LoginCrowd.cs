using System.Collections.Concurrent;
using System.Diagnostics;
using TokenSigningBench.Client;

namespace TokenSigningBench.Capacity.Load;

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
        var serverMs = await ReadCpuAsync(cancellation);
        var (ownMs, clock) = (Environment.CpuUsage.TotalTime, Stopwatch.StartNew());
        var (waitedMs, compilerMs) = (cpu.WaitedMs(), cpu.CompilerMs());

        async ValueTask VisitAsync(int visitor, CancellationToken stop)
        {
            using var http = connect();
            var flow = flows.Over(http, login.ForVisitor(visitor), stop);

            // The visitors take the rate's logins in turn, and each makes at least one.
            for (var number = visitor; ; number += atOnce)
            {
                var nowSeconds = clock.Elapsed.TotalSeconds;
                var dueSeconds = Math.Max(nowSeconds, number / perSecond ?? 0);
                if (number > visitor && dueSeconds >= seconds)
                    return;

                await Task.Delay(TimeSpan.FromSeconds(dueSeconds - nowSeconds), stop);
                var made = await flow.RunAsync(login.NewSession(flows.Address));
                loginsMs.Enqueue(made.Hops.Sum(hop => hop.Reply.Ms));
            }
        }

        var visitors = new ParallelOptions { MaxDegreeOfParallelism = atOnce, CancellationToken = cancellation };
        await Parallel.ForAsync(0, atOnce, visitors, VisitAsync);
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
