namespace TokenSigningBench.Pbkdf2;

/// <summary>The size of a <see cref="Pbkdf2Pool"/>.</summary>
public sealed class Pbkdf2PoolOptions
{
    // With Identity's default hash, a full pool is 10 to 20 seconds of work.
    private const int CapacityPerCore = 1024;

    /// <summary>The most threads that derive at once. By default, one for each core that the process may use.</summary>
    public int Threads { get; set; } = Environment.ProcessorCount;

    /// <summary>The most derivations that may be unfinished. By default, 1,024 for each core. One more is refused at once.</summary>
    public int Capacity { get; set; } = CapacityPerCore * Environment.ProcessorCount;
}
