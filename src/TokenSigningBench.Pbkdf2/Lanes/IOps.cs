namespace TokenSigningBench.Pbkdf2.Lanes;

/// <summary>
/// The arithmetic of SHA on a vector of words. .NET 10 has no public interface that its vector types share,
/// so this stands in for one. The operations are coarse because the JIT stops inlining after about a thousand locals.
/// </summary>
internal interface IOps<TVector>
{
    static abstract bool IsAccelerated { get; }

    static abstract TVector Add(TVector x, TVector y);

    static abstract TVector Add(TVector x, TVector y, TVector z);

    static abstract TVector Xor(TVector x, TVector y);

    static abstract TVector Xor(TVector x, TVector y, TVector z);

    static abstract TVector ShiftRight(TVector x, int bits);

    static abstract TVector RotateRight(TVector x, int bits);

    /// <summary>Rotates 64-bit words by 8 bits: one shuffle where a rotation would be three instructions.</summary>
    static abstract TVector RotateRightOneByte(TVector x);

    /// <summary>
    /// Each bit from <paramref name="y"/> where <paramref name="x"/> has a one, and otherwise from
    /// <paramref name="z"/>.
    /// </summary>
    static abstract TVector Choose(TVector x, TVector y, TVector z);

    /// <summary>(x &amp; y) ^ z</summary>
    static abstract TVector AndXor(TVector x, TVector y, TVector z);
}
