namespace TokenSigningBench.Pbkdf2;

/// <summary>Lets one scheduler serve both a single call's spans and a batch's memory, with no copy.</summary>
internal interface IBatch
{
    int Count { get; }

    Derivation this[int index] { get; }
}

/// <summary>One derivation, which is also a batch of one.</summary>
internal readonly ref struct Derivation(ReadOnlySpan<byte> password, ReadOnlySpan<byte> salt, int iterations, Span<byte> destination)
    : IBatch
{
    public ReadOnlySpan<byte> Password { get; } = password;

    public ReadOnlySpan<byte> Salt { get; } = salt;

    public int Iterations { get; } = iterations;

    public Span<byte> Destination { get; } = destination;

    public int Count => 1;

    public Derivation this[int index] => this;

    public int Blocks(int digestBytes) => (int)(((long)Destination.Length + digestBytes - 1) / digestBytes);

    /// <summary>The part of the output that a block fills. The last may be short.</summary>
    public Span<byte> Block(int block, int digestBytes) =>
        Destination.Slice(block * digestBytes, Math.Min(digestBytes, Destination.Length - (block * digestBytes)));
}

internal readonly ref struct RequestBatch(ReadOnlySpan<Pbkdf2Request> requests) : IBatch
{
    private readonly ReadOnlySpan<Pbkdf2Request> _requests = requests;

    public int Count => _requests.Length;

    public Derivation this[int index] =>
        new(_requests[index].Password.Span, _requests[index].Salt.Span, _requests[index].Iterations, _requests[index].Destination.Span);
}

/// <summary>One block of one derivation's output: a chain of HMACs that depends on no other.</summary>
internal readonly record struct Chain(int Request, int Block);
