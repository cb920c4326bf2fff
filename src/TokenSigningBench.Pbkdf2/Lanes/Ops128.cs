using System.Runtime.CompilerServices;
using System.Runtime.Intrinsics;

namespace TokenSigningBench.Pbkdf2.Lanes;

internal readonly struct Ops128<TWord> : IOps<Vector128<TWord>>
{
    public static bool IsAccelerated => Vector128.IsHardwareAccelerated;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static Vector128<TWord> Add(Vector128<TWord> x, Vector128<TWord> y) => x + y;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static Vector128<TWord> Add(Vector128<TWord> x, Vector128<TWord> y, Vector128<TWord> z) => x + y + z;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static Vector128<TWord> Xor(Vector128<TWord> x, Vector128<TWord> y) => x ^ y;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static Vector128<TWord> Xor(Vector128<TWord> x, Vector128<TWord> y, Vector128<TWord> z) => x ^ y ^ z;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static Vector128<TWord> ShiftRight(Vector128<TWord> x, int bits) => x >>> bits;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static Vector128<TWord> RotateRight(Vector128<TWord> x, int bits) =>
        (x >>> bits) | (x << ((8 * Unsafe.SizeOf<TWord>()) - bits));

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static Vector128<TWord> RotateRightOneByte(Vector128<TWord> x) =>
        Vector128
            .Shuffle(x.AsByte(), Vector128.Create(0x0007060504030201, 0x080f0e0d0c0b0a09ul).AsByte())
            .As<byte, TWord>();

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static Vector128<TWord> Choose(Vector128<TWord> x, Vector128<TWord> y, Vector128<TWord> z) =>
        ((y ^ z) & x) ^ z;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static Vector128<TWord> AndXor(Vector128<TWord> x, Vector128<TWord> y, Vector128<TWord> z) => (x & y) ^ z;
}
