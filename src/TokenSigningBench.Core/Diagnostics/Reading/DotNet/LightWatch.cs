using Microsoft.Diagnostics.Tracing;

namespace TokenSigningBench.Core.Diagnostics.Reading.DotNet;

/// <summary>A tracing session that hears only requests' starts and stops, and is cheap enough to leave on for days.</summary>
internal static class LightWatch
{
    private const int BufferMegabytes = 16;

    /// <summary>The session's result is the number of events that were lost.</summary>
    public static Task<EventSession<int>> StartAsync(ProcessTarget target, LoginClock clock, CancellationToken cancellation) =>
        target.TraceAsync(EventProviders.Light, namesMethods: false, BufferMegabytes, events => Read(events, clock), cancellation);

    private static int Read(Stream events, LoginClock clock)
    {
        EventPipeEventSource? source = null;
        try
        {
            source = new(events);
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
