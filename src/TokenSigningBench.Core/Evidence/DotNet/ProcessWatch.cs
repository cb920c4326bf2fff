using Microsoft.Diagnostics.NETCore.Client;
using Microsoft.Diagnostics.Tracing;
using TokenSigningBench.Core.Traces;

namespace TokenSigningBench.Core.Evidence.DotNet;

/// <summary>
/// A tracing session in another process. It ends on disposal, and the runtime ends it if our end of the connection closes, so a
/// killed tsb leaves none. Events are read as they come, and nothing is written to disk unless a file is asked for.
/// </summary>
public sealed class ProcessWatch : IAsyncDisposable
{
    public static readonly TimeSpan Longest = TimeSpan.FromMinutes(10);

    // In the server's memory. When it is full the runtime drops events, and never waits for us.
    private const int BufferMegabytes = 64;

    // Each sample stops the runtime while it walks every thread's stack.
    private const int MostSampledThreads = 150;

    private static readonly TimeSpan Patience = TimeSpan.FromSeconds(10);
    private static readonly TimeSpan RundownPatience = TimeSpan.FromSeconds(60);

    private readonly ProcessTarget _target;
    private readonly EventPipeSession _session;
    private readonly StayAwake _awake = new();
    private readonly CancellationTokenSource _stopping = new();
    private readonly Task<List<CpuCounters>?> _cpu;
    private readonly Task<EventTrace> _reading;

    private ProcessWatch(ProcessTarget target, EventPipeSession session, LoginEndpoints endpoints, Stream? keep)
    {
        (_target, _session, _cpu) = (target, session, CpuWatch.RunAsync(target.ProcessId, _stopping.Token));
        _reading = Task.Factory.StartNew(() => Read(endpoints, keep), TaskCreationOptions.LongRunning);
    }

    /// <summary>Completes early if the process ends.</summary>
    public Task Ended => _reading;

    /// <param name="keep">A file to write the raw events to as well.</param>
    public static async Task<ProcessWatch> StartAsync(
        ProcessTarget target,
        LoginEndpoints endpoints,
        Stream? keep,
        CancellationToken cancellation
    )
    {
        try
        {
            var providers = target.Facts?.Threads > MostSampledThreads ? EventProviders.Unsampled : EventProviders.All;
            var starting = target.Client.StartEventPipeSessionAsync(providers, requestRundown: true, BufferMegabytes, cancellation);
            return new(target, await starting.WaitAsync(Patience, cancellation), endpoints, keep);
        }
        catch (Exception error) when (!cancellation.IsCancellationRequested)
        {
            throw target.Explain(error);
        }
    }

    /// <summary>Gives all that was seen, also if the process has exited or no longer answers.</summary>
    public async Task<WatchedProcess> StopAsync()
    {
        var (end, hasExited) = (DateTimeOffset.Now, _reading.IsCompleted);
        await _stopping.CancelAsync();
        using var patience = new CancellationTokenSource(_target.Facts?.IsStopped == true ? TimeSpan.Zero : RundownPatience);
        await Task.WhenAll(_session.StopAsync(patience.Token), _reading)
            .WaitAsync(patience.Token)
            .ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);

        // Closing the connection ends the reading, if nothing else has.
        _session.Dispose();
        try
        {
            var events = await _reading;
            return events.Finish(_target.Name, await _cpu, hasExited ? null : end, hasExited);
        }
        catch (Exception error)
        {
            throw _target.Explain(error);
        }
    }

    public async ValueTask DisposeAsync()
    {
        _session.Dispose();
        _awake.Dispose();
        await _stopping.CancelAsync();
        _stopping.Dispose();
    }

    private EventTrace Read(LoginEndpoints endpoints, Stream? keep)
    {
        using var raw = new EventPipeEventSource(keep is null ? _session.EventStream : new CopyingStream(_session.EventStream, keep));
        var events = new EventTrace(StreamedTraceLog.Over(raw, CancellationToken.None), raw, endpoints);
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
