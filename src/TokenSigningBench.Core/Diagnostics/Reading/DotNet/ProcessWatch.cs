using Microsoft.Diagnostics.Tracing;
using TokenSigningBench.Core.Diagnostics.Counting;
using TokenSigningBench.Core.Diagnostics.Model;

namespace TokenSigningBench.Core.Diagnostics.Reading.DotNet;

/// <summary>The full watch of a process. Nothing is written to disk unless a file is asked for.</summary>
public sealed class ProcessWatch : IDisposable
{
    public static readonly TimeSpan Longest = TimeSpan.FromMinutes(10);

    private const int BufferMegabytes = 64;

    // Each sample stops the runtime while it walks every thread's stack.
    private const int MostSampledThreads = 150;

    private static readonly TimeSpan RundownPatience = TimeSpan.FromSeconds(60);

    private readonly ProcessTarget _target;
    private readonly EventSession<EventTrace> _session;
    private readonly CancellationTokenSource _stopping = new();
    private readonly Task<List<CpuCounters>?> _cpu;

    private readonly Task<string> _keepFailure;

    private ProcessWatch(ProcessTarget target, EventSession<EventTrace> session, Task<string> keepFailure)
    {
        (_target, _session, _keepFailure) = (target, session, keepFailure);
        _cpu = CpuWatch.RunAsync(target.ProcessId, _stopping.Token);
    }

    /// <summary>Completes early if the process ends, or the raw events cannot be kept.</summary>
    public Task Ended => Task.WhenAny(_session.Ended, _keepFailure);

    /// <param name="keep">A file to write the raw events to as well.</param>
    public static async Task<ProcessWatch> StartAsync(
        ProcessTarget target,
        Steps steps,
        Recordings recordings,
        Stream? keep,
        CancellationToken cancellation
    )
    {
        var providers = target.Facts?.Threads > MostSampledThreads ? EventProviders.Unsampled : EventProviders.All;
        var keepFailure = new TaskCompletionSource<string>(TaskCreationOptions.RunContinuationsAsynchronously);
        EventTrace ReadAll(Stream events) => Read(keep is null ? events : new CopyingStream(events, keep, keepFailure), steps, recordings);
        return new(
            target,
            await target.TraceAsync(providers, namesMethods: true, BufferMegabytes, ReadAll, cancellation),
            keepFailure.Task
        );
    }

    public async Task<WatchedProcess> StopAsync()
    {
        var (end, brokeOff) = (DateTimeOffset.Now, _session.Ended.IsCompleted);
        await _stopping.CancelAsync();
        try
        {
            var events = await _session.StopAsync(_target.Facts?.IsStopped == true ? TimeSpan.Zero : RundownPatience);
            return events.Finish(_target.Name, await _cpu, brokeOff ? null : end, WhyEarly(brokeOff));
        }
        catch (Exception error)
        {
            throw _target.Explain(error);
        }
    }

    public void Dispose()
    {
        _session.Dispose();
        _stopping.Cancel();
        _stopping.Dispose();
    }

    private Caveat? WhyEarly(bool brokeOff)
    {
        if (_keepFailure.IsCompleted)
            return new(CaveatKind.KeepFailed, _keepFailure.Result);
        return brokeOff ? _target.WhyEventsEnded() : null;
    }

    private static EventTrace Read(Stream stream, Steps steps, Recordings recordings)
    {
        using var raw = new EventPipeEventSource(stream);
        var events = new EventTrace(StreamedTraceLog.Over(raw, CancellationToken.None), raw, steps, recordings);
        try
        {
            events.Read();
        }
        catch (Exception error) when (error is not InputException)
        {
            // TraceEvent throws many kinds of exception where the events break off. What came before still counts, and says so.
        }

        return events;
    }
}
