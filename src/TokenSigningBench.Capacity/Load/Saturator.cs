using System.Diagnostics;
using TokenSigningBench.Client;
using TokenSigningBench.Common.Statistics;
using TokenSigningBench.Common.Text;

namespace TokenSigningBench.Capacity.Load;

/// <summary>Warms a server, saturates it briefly, and reads what a login costs it.</summary>
public sealed class Saturator(
    Func<TimedHttpClient> connect,
    LoginFlows flows,
    LoginSettings login,
    ServerCpu cpu,
    double peakPerSecond,
    Action<string> progress
)
{
    private const int MostAtOnce = 128;
    private const double StepSeconds = 3;
    private const double LeastWarmSeconds = 15;
    private const double MostWarmSeconds = 50;

    // The JIT optimises a method after some tens of calls, and again once it has a profile of it.
    private const int LeastWarmLogins = 600;
    private const double MeasureSeconds = 10;
    private const double InTurnSeconds = 4;

    // As shares of the throughput at saturation. Below the least, too few logins would be counted.
    private const double LeastSteadyLoad = 0.3;
    private const double MostSteadyLoad = 0.7;

    // Twice as many at once must give this much more throughput, or it has levelled off.
    private const double Gain = 1.25;

    // A login's CPU time has settled when it falls by less than this from step to step.
    private const double Settled = 0.97;
    private const double SpareShare = 0.6;

    // Keycloak was within a twentieth of its final cost once it compiled for less than this share of its time.
    private const double WarmCompilingShare = 0.05;

    private static readonly TimeSpan Limit = TimeSpan.FromSeconds(85);

    public async Task<Saturation> RunAsync(CancellationToken cancellation)
    {
        using var deadline = CancellationTokenSource.CreateLinkedTokenSource(cancellation);
        deadline.CancelAfter(Limit);
        try
        {
            return await MeasureAsync(deadline.Token);
        }
        catch (OperationCanceledException) when (!cancellation.IsCancellationRequested)
        {
            throw new MeasurementException(
                $"The server's logins are too slow to be measured in {Limit.TotalSeconds} s. Run tsb diagnose with the same URL and user."
            );
        }
    }

    private async Task<Saturation> MeasureAsync(CancellationToken cancellation)
    {
        var clock = Stopwatch.StartNew();
        var crowd = new LoginCrowd(connect, flows, login, cpu);

        // One login comes first, so that a wrong password is tried once.
        progress("Logging in");
        await crowd.RunAsync(1, 0, null, cancellation);
        async Task<Stretch> LoadAsync(int atOnce, double seconds, double? perSecond = null)
        {
            try
            {
                return await crowd.RunAsync(atOnce, seconds, perSecond, cancellation);
            }
            catch (MeasurementException error) when (login.SharesAccounts(atOnce) && RefusedUserException.IsIn(error))
            {
                throw new MeasurementException(LoginSettings.NeedsAccounts("--accounts"), error);
            }
            catch (MeasurementException error)
            {
                throw new MeasurementException(
                    $"Errors began with {Format.Count(atOnce, "login")} at once, so the load was stopped. {error.Message} {(RefusedUserException.IsIn(error) || login.Codes?.MayRepeat == false ? "" : $"Run tsb diagnose with the same URL and user, and --concurrency {atOnce}.")}",
                    error
                );
            }
        }

        progress("Warming the server up");
        var step = await LoadAsync(2, StepSeconds);
        var (isLevel, logins) = (false, 0);
        var isWarm = false;
        bool HasStoppedGrowing() => isLevel || step.AtOnce == MostAtOnce;
        while (!(isWarm && HasStoppedGrowing()) && clock.Elapsed.TotalSeconds + step.Seconds < MostWarmSeconds)
        {
            var next = await LoadAsync(HasStoppedGrowing() ? step.AtOnce : 2 * step.AtOnce, StepSeconds);
            logins += next.LoginsMs.Count;
            isWarm =
                clock.Elapsed.TotalSeconds > LeastWarmSeconds
                && logins >= LeastWarmLogins
                && next.CompilingShare < WarmCompilingShare
                && next.AtOnce == step.AtOnce
                && next.CpuMs > Settled * step.CpuMs;
            isLevel |= next.AtOnce > step.AtOnce && next.PerSecond < Gain * step.PerSecond;
            step = next;
        }

        progress($"Saturating it with {step.AtOnce} logins at once");
        var full = await LoadAsync(step.AtOnce, MeasureSeconds);

        // The idler a server is, the more it spends on each login, as its threads spin and its caches go cold.
        progress("Measuring it below saturation");
        var steadyPerSecond = Math.Clamp(
            peakPerSecond,
            LeastSteadyLoad * full.PerSecond,
            MostSteadyLoad * full.PerSecond
        );
        var steady = await LoadAsync(full.AtOnce, MeasureSeconds, steadyPerSecond);
        var alone = await LoadAsync(1, InTurnSeconds);
        var cpuMs = Math.Max(full.CpuMs, steady.CpuMs);

        // On one machine the load and the database take cores from the server too.
        var serverCores = cpu.Cores();
        var available = Math.Min(
            serverCores ?? 1,
            flows.Address.IsLoopback ? Environment.ProcessorCount - full.OwnCores : double.MaxValue
        );
        var usedFewCores = isLevel && full.BusyCores < SpareShare * Math.Max(available, Math.Min(serverCores ?? 1, 1));
        var lackedCores = full.ServerWaitMs > full.ServerCpuMs;
        var hasCpuToSpare = usedFewCores && !lackedCores;
        List<string> warnings = [];
        if (usedFewCores && lackedCores)
        {
            warnings.Add(
                "Other processes held this machine's cores, so the server's highest rate was not seen, and its wait is overstated. Its cost for each login holds."
            );
        }
        if (isLevel && login.SharesAccounts(full.AtOnce))
        {
            warnings.Add(
                $"The {full.AtOnce} logins at once shared an account. A server may limit one account's checks, and its rate is then not its capacity. Give --accounts FILE."
            );
        }

        var compilingShare = (full.CpuMs > steady.CpuMs ? full : steady).CompilingShare;
        var wasWarm = compilingShare < WarmCompilingShare && full.CpuMs >= Settled * Settled * Settled * step.CpuMs;
        if (!wasWarm)
        {
            var fall =
                compilingShare < WarmCompilingShare
                    ? "may fall"
                    : $"will fall by {Format.Percent(compilingShare)} or more, which is the share that it still spent on compiling";
            warnings.Add($"The server was not warm yet, so its cost for each login {fall}. Run this again now.");
        }
        if (serverCores is null && isLevel)
        {
            warnings.Add(
                $"The server levelled off with {Format.Number(full.BusyCores)} cores busy, and its metrics do not say how many it may use. "
                    + (
                        hasCpuToSpare
                            ? "If its container is limited to about that many, raise the limit and run this again."
                            : "If it has more than that, something else is the limit, and more cores will not help."
                    )
            );
        }
        if (login.Cookie is not null)
            warnings.Add("These logins had a session and checked no password. One that checks a password costs more.");
        var waitMs = Math.Max(0, alone.LoginsMs.Percentile(0.95) - Math.Max(cpuMs, alone.CpuMs));
        return new(
            full.BusyCores > 0.005
                ? cpuMs
                : throw new MeasurementException(
                    "That process did no work during the logins. Name the one that serves this URL."
                ),
            waitMs,
            full.PerSecond,
            full.AtOnce,
            full.BusyCores,
            hasCpuToSpare,
            full.LoginsMs.Count + steady.LoginsMs.Count
        )
        {
            Scenario = login.Scenario,
            HasLevelledOff = isLevel,
            SharedAccounts = login.SharesAccounts(full.AtOnce),
            Warnings = warnings,
        };
    }
}
