using System.Globalization;
using Microsoft.Diagnostics.Tracing;

namespace TokenSigningBench.Diagnostics.Reading.DotNet;

/// <summary>
/// Tracing that hears only requests' starts, stops and statuses, and is cheap enough to leave on for days.
/// </summary>
internal static class LightWatch
{
    private const int BufferMegabytes = 16;

    /// <summary>The session's result is the number of events that were lost.</summary>
    public static Task<EventSession<int>> StartAsync(
        ProcessTarget target,
        LoginClock clock,
        CancellationToken cancellation
    ) =>
        target.TraceAsync(
            EventProviders.Light,
            namesMethods: false,
            BufferMegabytes,
            events => Read(events, clock),
            cancellation
        );

    /// <summary>
    /// A process has one filter for the events that have statuses, and a session that ends while another is on leaves
    /// it with none, which means every event. So they are a session of their own, which must be stopped before a full
    /// watch starts.
    /// </summary>
    public static Task<EventSession<int>> StartStatusesAsync(
        ProcessTarget target,
        LoginClock clock,
        CancellationToken cancellation
    ) =>
        target.TraceAsync(
            EventProviders.Statuses,
            namesMethods: false,
            BufferMegabytes,
            events => Read(events, clock),
            cancellation
        );

    private static int? StatusIn(TraceEvent data) =>
        data.ProviderName == EventProviders.Libraries
        && data.PayloadByName("Arguments") is IDictionary<string, object>[] pairs
        && Array.Find(pairs, pair => pair["Key"] is "Status") is { } found
        && int.TryParse($"{found["Value"]}", CultureInfo.InvariantCulture, out var status)
            ? status
            : null;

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
                {
                    clock.Started(
                        data.ActivityID,
                        data.TimeStamp,
                        method: $"{data.PayloadValue(0)}",
                        path: $"{data.PayloadValue(1)}"
                    );
                }
                else if (id == EventProviders.RequestStop)
                {
                    clock.Stopped(data.ActivityID, data.TimeStamp);
                }
                else if (id == EventProviders.UnhandledException)
                {
                    clock.Threw(data.ActivityID);
                }
                else if (StatusIn(data) is { } status)
                {
                    clock.Answered(data.ActivityID, status);
                }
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
