namespace TokenSigningBench.Pbkdf2;

/// <summary>One derivation of a batch.</summary>
/// <param name="Password">The password's bytes.</param>
/// <param name="Salt">The salt.</param>
/// <param name="Iterations">The iteration count; at least 1.</param>
/// <param name="Destination">Receives the derived bytes. It must not overlap another request's memory.</param>
public readonly record struct Pbkdf2Request(
    ReadOnlyMemory<byte> Password,
    ReadOnlyMemory<byte> Salt,
    int Iterations,
    Memory<byte> Destination
);
