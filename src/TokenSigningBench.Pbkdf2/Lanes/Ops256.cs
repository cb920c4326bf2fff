using System.Runtime.CompilerServices;
using System.Runtime.Intrinsics;

namespace TokenSigningBench.Pbkdf2.Lanes;

internal readonly struct Ops256<TWord> : IOps<Vector256<TWord>>
{
    public static bool IsAccelerated => Vector256.IsHardwareAccelerated;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static Vector256<TWord> Add(Vector256<TWord> x, Vector256<TWord> y) => x + y;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static Vector256<TWord> Add(Vector256<TWord> x, Vector256<TWord> y, Vector256<TWord> z) => x + y + z;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static Vector256<TWord> Xor(Vector256<TWord> x, Vector256<TWord> y) => x ^ y;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static Vector256<TWord> Xor(Vector256<TWord> x, Vector256<TWord> y, Vector256<TWord> z) => x ^ y ^ z;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static Vector256<TWord> ShiftRight(Vector256<TWord> x, int bits) => x >>> bits;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static Vector256<TWord> RotateRight(Vector256<TWord> x, int bits) =>
        (x >>> bits) | (x << ((8 * Unsafe.SizeOf<TWord>()) - bits));

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static Vector256<TWord> RotateRightOneByte(Vector256<TWord> x) =>
        Vector256
            .Shuffle(
                x.AsByte(),
                Vector256
                    .Create(0x0007060504030201, 0x080f0e0d0c0b0a09, 0x1017161514131211, 0x181f1e1d1c1b1a19ul)
                    .AsByte()
            )
            .As<byte, TWord>();

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static Vector256<TWord> Choose(Vector256<TWord> x, Vector256<TWord> y, Vector256<TWord> z) =>
        ((y ^ z) & x) ^ z;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static Vector256<TWord> AndXor(Vector256<TWord> x, Vector256<TWord> y, Vector256<TWord> z) => (x & y) ^ z;
}
