namespace TokenSigningBench.Pbkdf2;

/// <summary>The size of a <see cref="Pbkdf2Pool"/>.</summary>
public sealed class Pbkdf2PoolOptions
{
    // This bounds the pool's memory. With a usual hash, MaxWait is reached first.
    private const int CapacityPerCore = 1024;

    // The longest that a timer can wait is 49 days.
    private static readonly TimeSpan LongestWait = TimeSpan.FromDays(1);

    /// <summary>The most threads that derive at once. By default, one for each core that the process may use.</summary>
    public int Threads { get; set; } = Environment.ProcessorCount;

    /// <summary>
    /// The most derivations that may be unfinished. By default, 1,024 for each core. One more is refused at once.
    /// </summary>
    public int Capacity { get; set; } = CapacityPerCore * Environment.ProcessorCount;

    /// <summary>
    /// How long a derivation may wait for its start before it is refused. By default, five seconds. It may be up to a
    /// day, or <see cref="Timeout.InfiniteTimeSpan"/>.
    /// </summary>
    public TimeSpan MaxWait { get; set; } = TimeSpan.FromSeconds(5);

    internal void Validate()
    {
        const string Prefix = $"{nameof(Pbkdf2PoolOptions)}.";
        ArgumentOutOfRangeException.ThrowIfNegativeOrZero(Threads, Prefix + nameof(Threads));
        ArgumentOutOfRangeException.ThrowIfNegativeOrZero(Capacity, Prefix + nameof(Capacity));
        if (MaxWait == Timeout.InfiniteTimeSpan)
            return;

        ArgumentOutOfRangeException.ThrowIfLessThanOrEqual(MaxWait, TimeSpan.Zero, Prefix + nameof(MaxWait));
        ArgumentOutOfRangeException.ThrowIfGreaterThan(MaxWait, LongestWait, Prefix + nameof(MaxWait));
    }
}
