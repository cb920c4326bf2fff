using Microsoft.Diagnostics.Tracing;
using TokenSigningBench.Diagnostics.Counting;
using TokenSigningBench.Diagnostics.Model;

namespace TokenSigningBench.Diagnostics.Reading.DotNet;

/// <summary>The full watch of a process. Nothing is written to disk unless a file is asked for.</summary>
public sealed class ProcessWatch : IDisposable
{
    /// <summary>
    /// A server reports a request's end after it has sent the reply, and later still when it is busy.
    /// </summary>
    public const int EventLagMs = 200;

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
    private readonly Task<IReadOnlyList<StackSample>> _bursts;
    private readonly DateTimeOffset _start = DateTimeOffset.Now;

    private ProcessWatch(ProcessTarget target, EventSession<EventTrace> session, Task<string> keepFailure, int threads)
    {
        (_target, _session, _keepFailure) = (target, session, keepFailure);
        _cpu = CpuWatch.RunAsync(target.ProcessId, _stopping.Token);
        _bursts = NeedsBursts(threads)
            ? SampleBursts.RunAsync(target, threads, _stopping.Token)
            : Task.FromResult<IReadOnlyList<StackSample>>([]);
    }

    /// <summary>Completes early if the process ends, or the raw events cannot be kept.</summary>
    public Task Ended => Task.WhenAny(_session.Ended, _keepFailure);

    /// <summary>Whether a watch of that process would sample it only a few times a second.</summary>
    public static bool SamplesSeldom(ProcessTarget? target) => NeedsBursts(target?.Facts?.Threads);

    private static bool NeedsBursts(int? threads) => threads > MostSampledThreads;

    /// <param name="keep">A file to write the raw events to as well.</param>
    public static async Task<ProcessWatch> StartAsync(
        ProcessTarget target,
        Steps steps,
        Recordings recordings,
        Stream? keep,
        CancellationToken cancellation
    )
    {
        var threads = target.Facts?.Threads ?? 0;
        var inBursts = NeedsBursts(threads);
        var providers = inBursts ? EventProviders.Unsampled : EventProviders.All;
        var keepFailure = new TaskCompletionSource<string>(TaskCreationOptions.RunContinuationsAsynchronously);
        EventTrace ReadAll(Stream events) =>
            Read(keep is null ? events : new CopyingStream(events, keep, keepFailure), steps, recordings, inBursts);
        return new(
            target,
            await target.TraceAsync(providers, namesMethods: true, BufferMegabytes, ReadAll, cancellation),
            keepFailure.Task,
            threads
        );
    }

    public async Task<WatchedProcess> StopAsync()
    {
        // A short watch goes on until it can tell whether the clients that waited before it have hung.
        var leftMs = Criteria.Hang + EventLagMs - (DateTimeOffset.Now - _start).TotalMilliseconds;
        if (leftMs > 0 && WaitingAllAlong() > 0)
            await Task.WhenAny(Ended, Task.Delay(TimeSpan.FromMilliseconds(leftMs)));

        var (end, brokeOff, waiting) = (DateTimeOffset.Now, _session.Ended.IsCompleted, WaitingAllAlong());
        await _stopping.CancelAsync();
        try
        {
            var samples = await _bursts;
            var events = await _session.StopAsync(_target.Facts?.IsStopped == true ? TimeSpan.Zero : RundownPatience);
            events.Samples = samples;
            events.WaitingClients = waiting;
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

    private int WaitingAllAlong() =>
        WaitingClients.Count(_target.ProcessId, (DateTimeOffset.Now - _start).TotalMilliseconds);

    private Caveat? WhyEarly(bool brokeOff)
    {
        if (_keepFailure.IsCompleted)
            return new(CaveatKind.KeepFailed, _keepFailure.Result);
        return brokeOff ? _target.WhyEventsEnded() : null;
    }

    private static EventTrace Read(Stream stream, Steps steps, Recordings recordings, bool inBursts)
    {
        using var raw = new EventPipeEventSource(stream);
        var events = new EventTrace(
            StreamedTraceLog.Over(raw, CancellationToken.None),
            raw,
            steps,
            recordings,
            inBursts
        );
        try
        {
            events.Read();
        }
        catch (Exception error) when (error is not InputException)
        {
            // TraceEvent throws many kinds of exception where the events break off. What came before still counts, and
            // says so.
        }

        return events;
    }
}
