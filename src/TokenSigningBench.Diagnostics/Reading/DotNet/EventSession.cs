using Microsoft.Diagnostics.NETCore.Client;

namespace TokenSigningBench.Diagnostics.Reading.DotNet;

/// <summary>
/// A tracing session in another process, whose events are read as they come. It ends on disposal, and the runtime ends
/// it if our end of the connection closes, so a killed tsb leaves none.
/// </summary>
/// <typeparam name="T">What the events are read into.</typeparam>
internal sealed class EventSession<T>(EventPipeSession session, Func<Stream, T> read) : IDisposable
{
    private readonly StayAwake _awake = new();

    /// <summary>Completes early if the process ends.</summary>
    public Task<T> Ended { get; } =
        Task.Factory.StartNew(() => ReadToEnd(session, read), TaskCreationOptions.LongRunning);

    /// <summary>Gives all that was read, also if the process has exited or no longer answers.</summary>
    public async Task<T> StopAsync(TimeSpan patience)
    {
        using var limit = new CancellationTokenSource(patience);
        await Task.WhenAll(session.StopAsync(limit.Token), Ended)
            .WaitAsync(limit.Token)
            .ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);

        // Closing the connection ends the reading, if nothing else has.
        session.Dispose();
        return await Ended;
    }

    public void Dispose()
    {
        session.Dispose();
        _awake.Dispose();
    }

    // The runtime waits for a reader that has stopped, so the connection is closed whatever ends the reading.
    private static T ReadToEnd(EventPipeSession session, Func<Stream, T> read)
    {
        using (session)
            return read(session.EventStream);
    }
}
