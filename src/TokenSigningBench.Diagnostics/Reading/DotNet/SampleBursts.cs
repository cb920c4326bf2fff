using Microsoft.Diagnostics.Tracing;
using Microsoft.Diagnostics.Tracing.Etlx;
using Microsoft.Diagnostics.Tracing.EventPipe;

namespace TokenSigningBench.Diagnostics.Reading.DotNet;

/// <summary>Where one thread stood, as addresses of code with the top first.</summary>
internal readonly record struct StackSample(DateTimeOffset At, int Thread, ulong[] Addresses);

/// <summary>
/// Samples a process that has very many threads. The runtime's sampler has only one rate, so it is switched on for a
/// moment at a time, each in a session of its own.
/// </summary>
internal sealed class SampleBursts
{
    private const int BufferMegabytes = 16;
    private const int MostSamples = 2_000_000;

    // The runtime stands still while it walks every stack. A burst is about one walk, so the rest keeps that to a
    // few percent.
    private const double RestMsPerThread = 0.4;

    private readonly List<StackSample> _samples = [];
    private readonly Dictionary<int, ulong[]> _latest = [];

    public static async Task<IReadOnlyList<StackSample>> RunAsync(
        ProcessTarget target,
        int threads,
        CancellationToken stop
    )
    {
        var bursts = new SampleBursts();
        try
        {
            while (!stop.IsCancellationRequested && bursts._samples.Count < MostSamples)
            {
                using var session = await target.TraceAsync(
                    EventProviders.Burst,
                    namesMethods: false,
                    BufferMegabytes,
                    bursts.Read,
                    CancellationToken.None
                );
                await session.StopAsync(ProcessTarget.AnswerLimit);

                // At random, so that it cannot fall into step with the logins.
                var restMs = RestMsPerThread * threads * (0.5 + Random.Shared.NextDouble());
                await Task.Delay((int)restMs, stop).ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);
            }
        }
        catch (Exception error) when (error is MeasurementException or InputException)
        {
            // The process has gone or stands still, which the watch itself reports.
        }

        return bursts._samples;
    }

    private int Read(Stream stream)
    {
        HashSet<int> seen = [];
        try
        {
            using var raw = new EventPipeEventSource(stream);
            var source = StreamedTraceLog.Over(raw, CancellationToken.None);
            new SampleProfilerTraceEventParser(source).ThreadSample += data =>
            {
                // The walks of one burst are too close to tell more than one does.
                if (seen.Add(data.ThreadID))
                    Add(data, source.TraceLog);
            };
            source.Process();
        }
        catch (Exception error) when (error is not InputException)
        {
            // TraceEvent throws many kinds of exception where the events break off. What came before still counts.
        }

        return seen.Count;
    }

    private void Add(TraceEvent data, TraceLog log)
    {
        List<ulong> addresses = [];
        for (var stack = data.CallStackIndex(); stack != CallStackIndex.Invalid; stack = log.CallStacks.Caller(stack))
            addresses.Add(log.CodeAddresses.Address(log.CallStacks.CodeAddressIndex(stack)));

        // Most threads never move, and keep one array.
        if (!_latest.TryGetValue(data.ThreadID, out var latest) || !latest.SequenceEqual(addresses))
            _latest[data.ThreadID] = latest = [.. addresses];

        _samples.Add(new(data.TimeStamp, data.ThreadID, latest));
    }
}
