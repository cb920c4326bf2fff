using System.Collections.Immutable;
using System.Security.Cryptography;

namespace TokenSigningBench.Pbkdf2.Hashes;

/// <summary>
/// The constants of a SHA function (FIPS 180-4). Implementations are structs, so the JIT compiles a kernel for each.
/// </summary>
/// <typeparam name="TWord">The word, of which a block has sixteen.</typeparam>
internal interface IHash<TWord>
    where TWord : unmanaged
{
    static abstract HashAlgorithmName Name { get; }

    static abstract int DigestBytes { get; }

    // Arrays, because on .NET 8 each use of a constant span of words allocates until the JIT has optimised it.
    static abstract ImmutableArray<TWord> InitialState { get; }

    static abstract ImmutableArray<TWord> RoundConstants { get; }

    /// <summary>libcrypto's name for the compression function.</summary>
    static abstract string Transform { get; }
}
