using TokenSigningBench.Client;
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
    private static readonly TimeSpan Limit = TimeSpan.FromSeconds(85);

    private readonly LoginCrowd _crowd = new(connect, flows, login, cpu);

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
                $"The server's logins are too slow to be measured in {Limit.TotalSeconds} s. "
                    + "Run tsb diagnose with the same URL and user."
            );
        }
    }

    private async Task<Saturation> MeasureAsync(CancellationToken cancellation)
    {
        // One login comes first, so that a wrong password is tried once.
        progress("Logging in");
        var first = await _crowd.RunAsync(1, 0, null, cancellation);
        var ramp = await Ramp.RunAsync(LoadAsync, peakPerSecond, first.Seconds, progress);

        // On one machine the load and the database take cores from the server too.
        var freeCores = flows.Address.IsLoopback ? Environment.ProcessorCount - ramp.Full.OwnCores : double.MaxValue;
        return Saturation.Of(ramp, login, cpu.Cores(), freeCores);

        async Task<Stretch> LoadAsync(int atOnce, double seconds, double? perSecond)
        {
            try
            {
                return await _crowd.RunAsync(atOnce, seconds, perSecond, cancellation);
            }
            catch (MeasurementException error)
            {
                throw new MeasurementException(Explain(error, atOnce), error);
            }
        }
    }

    private string Explain(MeasurementException error, int atOnce)
    {
        var isRefusal = RefusedUserException.IsIn(error);
        if (isRefusal && login.SharesAccounts(atOnce))
            return LoginSettings.NeedsAccounts("--accounts");

        var advice =
            isRefusal || login.Codes?.MayRepeat == false
                ? ""
                : $" Run tsb diagnose with the same URL and user, and --concurrency {atOnce}.";
        return $"Errors began with {Format.Count(atOnce, "login")} at once, so the load was stopped. "
            + $"{error.Message}{advice}";
    }
}
