using System.Numerics;
using System.Runtime.Intrinsics;
using TokenSigningBench.Pbkdf2.Hashes;
using TokenSigningBench.Pbkdf2.Lanes;
using TokenSigningBench.Pbkdf2.Native;

namespace TokenSigningBench.Pbkdf2;

/// <summary>The kernels that this process has for one hash.</summary>
internal sealed record Kernels(Kernel Framework, Kernel[] Fast)
{
    public int DigestBytes => Framework.DigestBytes;

    public static Kernels For<THash, TWord>()
        where THash : struct, IHash<TWord>
        where TWord : unmanaged, IBinaryInteger<TWord>
    {
        Kernel[] lanes =
        [
            new LaneKernel<THash, TWord, Vector128<TWord>, Ops128<TWord>>(Pbkdf2Path.Lanes128),
            new LaneKernel<THash, TWord, Vector256<TWord>, Ops256<TWord>>(Pbkdf2Path.Lanes256),
            new LaneKernel<THash, TWord, Vector512<TWord>, Ops512<TWord>>(Pbkdf2Path.Lanes512),
        ];
        Kernel[] alone = typeof(THash) == typeof(Sha512) && Sha512Kernel.IsSupported ? [new Sha512Kernel()] : [];
        var transform = LibCrypto.Export(THash.Transform);
        int[] turns = transform == 0 ? [] : [1, 2, 4];
        return new(
            new FrameworkKernel(THash.Name, THash.DigestBytes),
            [.. turns.Select(chains => new LibCryptoKernel<THash, TWord>(transform, chains)), .. alone, .. lanes]
        );
    }
}
