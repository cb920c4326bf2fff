namespace TokenSigningBench.Crypto.Passwords;

/// <summary>
/// A password scheme with its cost: all that decides how long a check takes. Unused parameters are null.
/// </summary>
public record HashSetting(string Scheme)
{
    /// <summary>PBKDF2's iterations, or Argon2's passes.</summary>
    public int? Iterations { get; init; }

    /// <summary>The base-2 logarithm of bcrypt's rounds, or of scrypt's N.</summary>
    public int? Cost { get; init; }

    public long? MemoryKiB { get; init; }

    public int? Parallelism { get; init; }

    /// <summary>scrypt's r.</summary>
    public int? BlockSize { get; init; }

    public int DerivedBytes { get; init; }

    public int RequireIterations() => Iterations ?? throw Lacks(nameof(Iterations));

    public int RequireCost() => Cost ?? throw Lacks(nameof(Cost));

    public long RequireMemoryKiB() => MemoryKiB ?? throw Lacks(nameof(MemoryKiB));

    public int RequireParallelism() => Parallelism ?? throw Lacks(nameof(Parallelism));

    public int RequireBlockSize() => BlockSize ?? throw Lacks(nameof(BlockSize));

    private InvalidOperationException Lacks(string parameter) => new($"This {Scheme} setting has no {parameter}.");
}
