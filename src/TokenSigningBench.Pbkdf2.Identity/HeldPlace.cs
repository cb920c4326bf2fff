namespace TokenSigningBench.Pbkdf2.Identity;

/// <summary>
/// A wrong guess's place at its account's gate. It is kept until the failure is saved, or the next guesses would outrun
/// the count. An application without lockout saves nothing, so the place is also given up when the request ends.
/// </summary>
internal sealed class HeldPlace : IDisposable
{
    // For a user manager that outlives a request, as in a Blazor circuit.
    private static readonly TimeSpan LongestHold = TimeSpan.FromSeconds(2);

    private readonly Timer _timer;
    private SemaphoreSlim? _places;

    public HeldPlace(SemaphoreSlim places)
    {
        _places = places;
        _timer = new(_ => Release(), null, LongestHold, Timeout.InfiniteTimeSpan);
    }

    /// <summary>Keeps the place however long the store takes.</summary>
    public void KeepUntilDisposed() => _timer.Dispose();

    public void Dispose()
    {
        _timer.Dispose();
        Release();
    }

    private void Release() => Interlocked.Exchange(ref _places, null)?.Release();
}
