namespace TokenSigningBench.Pbkdf2;

/// <summary>A <see cref="Pbkdf2Pool"/> refused a derivation, as it held its capacity already. It says nothing of the password.</summary>
/// <param name="capacity">The pool's <see cref="Pbkdf2PoolOptions.Capacity"/>.</param>
public sealed class Pbkdf2PoolFullException(int capacity)
    : InvalidOperationException(
        $"The PBKDF2 pool has {capacity} derivations unfinished, which is its capacity. "
            + "Try again later, add cores, or raise Pbkdf2PoolOptions.Capacity."
    );
