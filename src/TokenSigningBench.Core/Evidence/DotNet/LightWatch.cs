using Microsoft.Diagnostics.NETCore.Client;
using Microsoft.Diagnostics.Tracing;

namespace TokenSigningBench.Core.Evidence.DotNet;

/// <summary>A tracing session that hears only requests' starts and stops, and is cheap enough to leave on for days.</summary>
internal sealed class LightWatch : IDisposable
{
    private const int BufferMegabytes = 16;
    private static readonly TimeSpan Patience = TimeSpan.FromSeconds(10);

    private readonly EventPipeSession _session;
    private readonly StayAwake _awake = new();

    private LightWatch(EventPipeSession session, LoginClock clock)
    {
        _session = session;
        Ended = Task.Factory.StartNew(() => Read(clock), TaskCreationOptions.LongRunning);
    }

    /// <summary>Completes early if the process ends. Its result is the number of events that were lost.</summary>
    public Task<int> Ended { get; }

    public static async Task<LightWatch> StartAsync(ProcessTarget target, LoginClock clock, CancellationToken cancellation)
    {
        try
        {
            var starting = target.Client.StartEventPipeSessionAsync(
                EventProviders.Light,
                requestRundown: false,
                BufferMegabytes,
                cancellation
            );
            return new(await starting.WaitAsync(Patience, cancellation), clock);
        }
        catch (Exception error) when (!cancellation.IsCancellationRequested)
        {
            throw target.Explain(error);
        }
    }

    public async Task<int> StopAsync()
    {
        using var patience = new CancellationTokenSource(Patience);
        await Task.WhenAll(_session.StopAsync(patience.Token), Ended)
            .WaitAsync(patience.Token)
            .ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);
        _session.Dispose();
        return await Ended;
    }

    public void Dispose()
    {
        _session.Dispose();
        _awake.Dispose();
    }

    private int Read(LoginClock clock)
    {
        EventPipeEventSource? source = null;
        try
        {
            source = new(_session.EventStream);
            source.Dynamic.All += data =>
            {
                var id = data.ProviderName == EventProviders.Hosting ? (int)data.ID : 0;
                if (id == EventProviders.RequestStart)
                    clock.Started(data.ActivityID, data.TimeStamp, method: $"{data.PayloadValue(0)}", path: $"{data.PayloadValue(1)}");
                else if (id == EventProviders.RequestStop)
                    clock.Stopped(data.ActivityID, data.TimeStamp);
                else if (id == EventProviders.UnhandledException)
                    clock.Threw(data.ActivityID);
            };
            source.Process();
        }
        catch (Exception error) when (error is not InputException)
        {
            // TraceEvent throws many kinds of exception where the events break off. What came before still counts.
        }

        using (source)
            return source?.EventsLost ?? 0;
    }
}
