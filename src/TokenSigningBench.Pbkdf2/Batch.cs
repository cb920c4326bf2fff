namespace TokenSigningBench.Pbkdf2;

internal readonly ref struct Derivation(
    ReadOnlySpan<byte> password,
    ReadOnlySpan<byte> salt,
    int iterations,
    Span<byte> destination
)
{
    public ReadOnlySpan<byte> Password { get; } = password;

    public ReadOnlySpan<byte> Salt { get; } = salt;

    public int Iterations { get; } = iterations;

    public Span<byte> Destination { get; } = destination;

    public int Blocks(int digestBytes) => (int)(((long)Destination.Length + digestBytes - 1) / digestBytes);

    /// <summary>The part of the output that a block fills. The last may be short.</summary>
    public Span<byte> Block(int block, int digestBytes) =>
        Destination.Slice(block * digestBytes, Math.Min(digestBytes, Destination.Length - (block * digestBytes)));
}

/// <summary>Lets one scheduler serve both a single call's spans and a batch's memory, with no copy.</summary>
internal readonly ref struct Batch
{
    private readonly ReadOnlySpan<Pbkdf2Request> _requests;
    private readonly Derivation _only;

    public Batch(ReadOnlySpan<Pbkdf2Request> requests)
    {
        _requests = requests;
        Count = requests.Length;
    }

    public Batch(Derivation only)
    {
        _only = only;
        Count = 1;
    }

    public int Count { get; }

    public Derivation this[int index] => _requests.IsEmpty ? _only : Of(_requests[index]);

    private static Derivation Of(Pbkdf2Request request) =>
        new(request.Password.Span, request.Salt.Span, request.Iterations, request.Destination.Span);
}
