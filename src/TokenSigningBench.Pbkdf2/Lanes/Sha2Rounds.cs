using System.Runtime.CompilerServices;

namespace TokenSigningBench.Pbkdf2.Lanes;

/// <summary>
/// The compression function of SHA-256 and SHA-512 (FIPS 180-4, sections 6.2.2 and 6.4.2), in every lane of a vector.
/// The two differ only in word size, rotations and round count, and the JIT folds those away.
/// </summary>
/// <remarks>
/// AVX2 has no rotate instruction, so on Zen 3 SHA-512 is bound by the two vector units that can shift, not by
/// instruction order.
/// </remarks>
internal static unsafe class Sha2Rounds<TWord, TVector, TOps>
    where TWord : unmanaged
    where TVector : unmanaged
    where TOps : struct, IOps<TVector>
{
    /// <param name="w">The schedule of 64 or 80 words. The first 16 are the message, and are not changed.</param>
    [MethodImpl(MethodImplOptions.AggressiveOptimization | MethodImplOptions.NoInlining)]
    public static void Compress(TVector* state, TVector* w, TVector* k, TVector* result)
    {
        TVector a = state[0],
            b = state[1],
            c = state[2],
            d = state[3],
            e = state[4],
            f = state[5],
            g = state[6],
            h = state[7];

        // Eight rounds bring the variables back to their places, so renaming them replaces all the moves.
        var bc = TOps.Xor(b, c);
        for (var end = w + (sizeof(TWord) == 4 ? 48 : 64); w < end; w += 8, k += 8)
        {
            Round(a, b, ref bc, ref d, e, f, g, ref h, k, w[0]);
            Extend(w + 16);
            Round(h, a, ref bc, ref c, d, e, f, ref g, k + 1, w[1]);
            Extend(w + 17);
            Round(g, h, ref bc, ref b, c, d, e, ref f, k + 2, w[2]);
            Extend(w + 18);
            Round(f, g, ref bc, ref a, b, c, d, ref e, k + 3, w[3]);
            Extend(w + 19);
            Round(e, f, ref bc, ref h, a, b, c, ref d, k + 4, w[4]);
            Extend(w + 20);
            Round(d, e, ref bc, ref g, h, a, b, ref c, k + 5, w[5]);
            Extend(w + 21);
            Round(c, d, ref bc, ref f, g, h, a, ref b, k + 6, w[6]);
            Extend(w + 22);
            Round(b, c, ref bc, ref e, f, g, h, ref a, k + 7, w[7]);
            Extend(w + 23);
        }

        for (var end = w + 16; w < end; w += 8, k += 8)
        {
            Round(a, b, ref bc, ref d, e, f, g, ref h, k, w[0]);
            Round(h, a, ref bc, ref c, d, e, f, ref g, k + 1, w[1]);
            Round(g, h, ref bc, ref b, c, d, e, ref f, k + 2, w[2]);
            Round(f, g, ref bc, ref a, b, c, d, ref e, k + 3, w[3]);
            Round(e, f, ref bc, ref h, a, b, c, ref d, k + 4, w[4]);
            Round(d, e, ref bc, ref g, h, a, b, ref c, k + 5, w[5]);
            Round(c, d, ref bc, ref f, g, h, a, ref b, k + 6, w[6]);
            Round(b, c, ref bc, ref e, f, g, h, ref a, k + 7, w[7]);
        }

        result[0] = TOps.Add(a, state[0]);
        result[1] = TOps.Add(b, state[1]);
        result[2] = TOps.Add(c, state[2]);
        result[3] = TOps.Add(d, state[3]);
        result[4] = TOps.Add(e, state[4]);
        result[5] = TOps.Add(f, state[5]);
        result[6] = TOps.Add(g, state[6]);
        result[7] = TOps.Add(h, state[7]);
    }

    // T1 = h + Σ1(e) + Ch(e, f, g) + K + W; T2 = Σ0(a) + Maj(a, b, c)
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static void Round(
        TVector a,
        TVector b,
        ref TVector bc,
        ref TVector d,
        TVector e,
        TVector f,
        TVector g,
        ref TVector h,
        TVector* k,
        TVector w
    )
    {
        h = TOps.Add(
            TOps.Add(h, *k, w),
            TOps.Choose(e, f, g),
            sizeof(TWord) == 4 ? BigSigma(e, 6, 11, 25) : BigSigma(e, 14, 18, 41)
        );
        d = TOps.Add(d, h);

        // Maj(a, b, c) = ((a ^ b) & (b ^ c)) ^ b, and this round's a ^ b is the next one's b ^ c.
        var ab = TOps.Xor(a, b);
        h = TOps.Add(h, TOps.AndXor(ab, bc, b), sizeof(TWord) == 4 ? BigSigma(a, 2, 13, 22) : BigSigma(a, 28, 34, 39));
        bc = ab;
    }

    // W[t] = σ1(W[t-2]) + W[t-7] + σ0(W[t-15]) + W[t-16], sixteen rounds ahead: one word after each
    // round fills the gaps in the rounds' dependency chain.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static void Extend(TVector* w) => w[0] = TOps.Add(TOps.Add(w[-16], w[-7], Sigma0(w[-15])), Sigma1(w[-2]));

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static TVector Sigma0(TVector x) =>
        sizeof(TWord) == 4
            ? TOps.Xor(TOps.RotateRight(x, 7), TOps.RotateRight(x, 18), TOps.ShiftRight(x, 3))
            : TOps.Xor(TOps.RotateRight(x, 1), TOps.RotateRightOneByte(x), TOps.ShiftRight(x, 7));

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static TVector Sigma1(TVector x) =>
        sizeof(TWord) == 4
            ? TOps.Xor(TOps.RotateRight(x, 17), TOps.RotateRight(x, 19), TOps.ShiftRight(x, 10))
            : TOps.Xor(TOps.RotateRight(x, 19), TOps.RotateRight(x, 61), TOps.ShiftRight(x, 6));

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static TVector BigSigma(TVector x, int first, int second, int third) =>
        TOps.Xor(TOps.RotateRight(x, first), TOps.RotateRight(x, second), TOps.RotateRight(x, third));
}
