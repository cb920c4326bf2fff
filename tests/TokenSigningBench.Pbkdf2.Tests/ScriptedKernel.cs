using System.Security.Cryptography;

namespace TokenSigningBench.Pbkdf2.Tests;

/// <summary>Real SHA-256 lanes, with a hook before each round that is given the number of chains.</summary>
internal sealed class ScriptedKernel(int lanes)
    : ChainKernel(Pbkdf2Path.Lanes256, HashAlgorithmName.SHA256, 32, 64, lanes)
{
    private static readonly ChainKernel Real = (ChainKernel)Engine.For(HashAlgorithmName.SHA256)!.Kernels.Fast[^2];

    public Action<int> OnAdvance { get; init; } = _ => { };

    public override void Advance(Span<Chain> chains, int iterations)
    {
        OnAdvance(chains.Length);
        Real.Advance(chains, iterations);
    }

    // The block is the key XOR the inner or the outer pad, so it is its own key's inner block under one more XOR.
    protected override void Absorb(ReadOnlySpan<byte> block, Span<byte> state)
    {
        Chain chain = default;
        Real.Start(block.ToArray().Select(value => (byte)(value ^ Hmac.InnerPad)).ToArray(), [], 0, ref chain);
        chain.Inner[..].CopyTo(state);
    }
}
