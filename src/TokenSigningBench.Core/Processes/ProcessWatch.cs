using System.Runtime.CompilerServices;
using Microsoft.Diagnostics.NETCore.Client;
using Microsoft.Diagnostics.Tracing;
using Microsoft.Diagnostics.Tracing.Etlx;
using TokenSigningBench.Core.Traces;

namespace TokenSigningBench.Core.Processes;

/// <summary>
/// A tracing session in another process. It ends on disposal, and the runtime ends it if our end of the connection closes, so a
/// killed tsb leaves none. Events are read as they come, and nothing is written to disk unless a file is asked for.
/// </summary>
public sealed class ProcessWatch : IAsyncDisposable
{
    public static readonly TimeSpan Longest = TimeSpan.FromMinutes(10);

    // In the server's memory. When it is full the runtime drops events, and never waits for us.
    private const int BufferMegabytes = 64;
    private static readonly TimeSpan Patience = TimeSpan.FromSeconds(10);
    private static readonly TimeSpan RundownPatience = TimeSpan.FromSeconds(90);

    private readonly ProcessTarget _target;
    private readonly EventPipeSession _session;
    private readonly ThrottleWatch? _throttling;
    private readonly Task<Func<IReadOnlyList<Throttle>?, Trace>> _reading;

    private ProcessWatch(ProcessTarget target, EventPipeSession session, LoginEndpoints? endpoints, FileStream? keep)
    {
        (_target, _session) = (target, session);
        _throttling = target.ProcessId is { } id ? ThrottleWatch.Start(id) : null;
        _reading = Task.Factory.StartNew(
            () => keep is null ? ReadLive(endpoints) : ReadThrough(keep, endpoints),
            TaskCreationOptions.LongRunning
        );
    }

    /// <summary>Completes early if the process ends.</summary>
    public Task Ended => _reading;

    /// <param name="endpoints">Null to keep only our own tagged logins.</param>
    /// <param name="keep">A file to write the raw events to.</param>
    public static async Task<ProcessWatch> StartAsync(
        ProcessTarget target,
        LoginEndpoints? endpoints,
        FileStream? keep,
        CancellationToken cancellation
    )
    {
        try
        {
            var starting = target.Client.StartEventPipeSessionAsync(
                EventProviders.All,
                requestRundown: true,
                BufferMegabytes,
                cancellation
            );
            return new(target, await starting.WaitAsync(Patience, cancellation), endpoints, keep);
        }
        catch (Exception error) when (!cancellation.IsCancellationRequested)
        {
            throw target.Explain(error);
        }
    }

    public async Task<Trace> StopAsync(CancellationToken cancellation)
    {
        var throttles = _throttling is null ? null : await _throttling.StopAsync();
        Func<IReadOnlyList<Throttle>?, Trace> finish;
        try
        {
            if (!_reading.IsCompleted)
                await _session.StopAsync(cancellation).WaitAsync(RundownPatience, cancellation);
            finish = await _reading.WaitAsync(RundownPatience, cancellation);
        }
        catch (Exception error) when (!cancellation.IsCancellationRequested && error is not InputException)
        {
            throw _target.Explain(error);
        }

        return finish(throttles);
    }

    public async ValueTask DisposeAsync()
    {
        _session.Dispose();
        if (_throttling is not null)
            await _throttling.DisposeAsync();
    }

    private Func<IReadOnlyList<Throttle>?, Trace> ReadLive(LoginEndpoints? endpoints)
    {
        var recording = new Recording(_target.Name, endpoints);
        var source = TraceLog.CreateFromEventPipeSession(_session);
        var raw = RawSource(source.TraceLog);
        var reader = recording.Read(source, raw);
        if (!reader.SawRundown)
            throw new EndOfStreamException();

        return throttles => recording.ToTrace(source.TraceLog, reader, raw.EventsLost, throttles);
    }

    private Func<IReadOnlyList<Throttle>?, Trace> ReadThrough(FileStream keep, LoginEndpoints? endpoints)
    {
        using (keep)
            _session.EventStream.CopyTo(keep);
        return throttles => NettraceFile.Read(keep.Name, _target.Name, endpoints, throttles, CancellationToken.None);
    }

    // A live TraceLog has the stacks, but passes on neither event sources' fields nor the count of lost events, and has no
    // public way to the source that has them (TraceEvent 3.1.21).
    [UnsafeAccessor(UnsafeAccessorKind.Field, Name = "rawEventSourceToConvert")]
    private static extern ref TraceEventDispatcher RawSource(TraceLog log);
}
