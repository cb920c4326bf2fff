using System.Runtime.CompilerServices;
using System.Runtime.Intrinsics;
using System.Runtime.Intrinsics.X86;

namespace TokenSigningBench.Pbkdf2.Lanes;

internal readonly struct Ops512<TWord> : IOps<Vector512<TWord>>
{
    public static bool IsAccelerated => Vector512.IsHardwareAccelerated;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static Vector512<TWord> Add(Vector512<TWord> x, Vector512<TWord> y) => x + y;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static Vector512<TWord> Add(Vector512<TWord> x, Vector512<TWord> y, Vector512<TWord> z) => x + y + z;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static Vector512<TWord> Xor(Vector512<TWord> x, Vector512<TWord> y) => x ^ y;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static Vector512<TWord> Xor(Vector512<TWord> x, Vector512<TWord> y, Vector512<TWord> z) => x ^ y ^ z;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static Vector512<TWord> ShiftRight(Vector512<TWord> x, int bits) => x >>> bits;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static Vector512<TWord> RotateRight(Vector512<TWord> x, int bits) =>
        !Avx512F.IsSupported ? (x >>> bits) | (x << ((8 * Unsafe.SizeOf<TWord>()) - bits))
        : typeof(TWord) == typeof(uint)
            ? Avx512F.RotateRightVariable(x.AsUInt32(), Vector512.Create((uint)bits)).As<uint, TWord>()
        : Avx512F.RotateRightVariable(x.AsUInt64(), Vector512.Create((ulong)bits)).As<ulong, TWord>();

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static Vector512<TWord> RotateRightOneByte(Vector512<TWord> x) => RotateRight(x, 8);

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static Vector512<TWord> Choose(Vector512<TWord> x, Vector512<TWord> y, Vector512<TWord> z) =>
        ((y ^ z) & x) ^ z;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static Vector512<TWord> AndXor(Vector512<TWord> x, Vector512<TWord> y, Vector512<TWord> z) => (x & y) ^ z;
}
