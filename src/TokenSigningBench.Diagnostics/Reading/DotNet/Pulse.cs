namespace TokenSigningBench.Diagnostics.Reading.DotNet;

/// <summary>
/// Keeps asking a runtime for its version. A frozen process raises no event, and neither does an idle one. The runtime
/// answers from a thread of its own, also during a collection, so only a frozen one is silent.
/// </summary>
internal sealed class Pulse(ProcessTarget target)
{
    private Task _answer = Task.CompletedTask;

    /// <summary>When the latest question was asked.</summary>
    public DateTimeOffset Asked { get; private set; }

    /// <summary>It is a sum of our own waits, so a time in which tsb itself stood still is not in it.</summary>
    public TimeSpan Silence { get; private set; }

    public bool HasAnswered => _answer.IsCompleted;

    /// <param name="waited">Since the last call.</param>
    public void Check(TimeSpan waited)
    {
        if (!HasAnswered)
        {
            Silence += waited;
            return;
        }

        // An error is no silence. If the process has gone, its events end too.
        _ = _answer.Exception;
        (Asked, Silence) = (DateTimeOffset.Now, TimeSpan.Zero);
        _answer = Task.Factory.StartNew(target.AskVersion, TaskCreationOptions.LongRunning);
    }
}
