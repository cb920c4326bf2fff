using System.Runtime.CompilerServices;

namespace TokenSigningBench.Pbkdf2.Lanes;

/// <summary>SHA-1's compression function (FIPS 180-4, section 6.1.2), in every lane of a vector.</summary>
internal static unsafe class Sha1Rounds<TVector, TOps>
    where TVector : unmanaged
    where TOps : struct, IOps<TVector>
{
    /// <param name="w">The schedule of 80 words. The first 16 are the message, and are not changed.</param>
    [MethodImpl(MethodImplOptions.AggressiveOptimization | MethodImplOptions.NoInlining)]
    public static void Compress(TVector* state, TVector* w, TVector* constants, TVector* result)
    {
        TVector a = state[0],
            b = state[1],
            c = state[2],
            d = state[3],
            e = state[4];

        // Five rounds bring the variables back to their places, so renaming them replaces all the moves.
        // Each round also computes the schedule's word for sixteen rounds on, in the gaps of its dependency chain.
        var k = constants[0];
        for (var end = w + 20; w < end; w += 5)
        {
            Round(a, ref b, ref e, TOps.Choose(b, c, d), k, Extend(w));
            Round(e, ref a, ref d, TOps.Choose(a, b, c), k, Extend(w + 1));
            Round(d, ref e, ref c, TOps.Choose(e, a, b), k, Extend(w + 2));
            Round(c, ref d, ref b, TOps.Choose(d, e, a), k, Extend(w + 3));
            Round(b, ref c, ref a, TOps.Choose(c, d, e), k, Extend(w + 4));
        }

        k = constants[1];
        for (var end = w + 20; w < end; w += 5)
        {
            Round(a, ref b, ref e, TOps.Xor(b, c, d), k, Extend(w));
            Round(e, ref a, ref d, TOps.Xor(a, b, c), k, Extend(w + 1));
            Round(d, ref e, ref c, TOps.Xor(e, a, b), k, Extend(w + 2));
            Round(c, ref d, ref b, TOps.Xor(d, e, a), k, Extend(w + 3));
            Round(b, ref c, ref a, TOps.Xor(c, d, e), k, Extend(w + 4));
        }

        k = constants[2];
        for (var end = w + 20; w < end; w += 5)
        {
            Round(a, ref b, ref e, Majority(b, c, d), k, Extend(w));
            Round(e, ref a, ref d, Majority(a, b, c), k, Extend(w + 1));
            Round(d, ref e, ref c, Majority(e, a, b), k, Extend(w + 2));
            Round(c, ref d, ref b, Majority(d, e, a), k, Extend(w + 3));
            Round(b, ref c, ref a, Majority(c, d, e), k, Extend(w + 4));
        }

        for (var t = 0; t < 4; t++)
            Extend(w + t);

        k = constants[3];
        for (var end = w + 20; w < end; w += 5)
        {
            Round(a, ref b, ref e, TOps.Xor(b, c, d), k, w[0]);
            Round(e, ref a, ref d, TOps.Xor(a, b, c), k, w[1]);
            Round(d, ref e, ref c, TOps.Xor(e, a, b), k, w[2]);
            Round(c, ref d, ref b, TOps.Xor(d, e, a), k, w[3]);
            Round(b, ref c, ref a, TOps.Xor(c, d, e), k, w[4]);
        }

        result[0] = TOps.Add(a, state[0]);
        result[1] = TOps.Add(b, state[1]);
        result[2] = TOps.Add(c, state[2]);
        result[3] = TOps.Add(d, state[3]);
        result[4] = TOps.Add(e, state[4]);
    }

    // T = ROTL5(a) + f(b, c, d) + e + K + W; c = ROTL30(b)
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static void Round(TVector a, ref TVector b, ref TVector e, TVector f, TVector k, TVector w)
    {
        e = TOps.Add(TOps.Add(e, k, w), f, TOps.RotateRight(a, 32 - 5));
        b = TOps.RotateRight(b, 32 - 30);
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static TVector Majority(TVector x, TVector y, TVector z) => TOps.AndXor(TOps.Xor(x, y), TOps.Xor(y, z), y);

    // W[t+16] = ROTL1(W[t+13] ^ W[t+8] ^ W[t+2] ^ W[t]); returns W[t].
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static TVector Extend(TVector* w)
    {
        var current = w[0];
        w[16] = TOps.RotateRight(TOps.Xor(TOps.Xor(current, w[2], w[8]), w[13]), 32 - 1);
        return current;
    }
}
