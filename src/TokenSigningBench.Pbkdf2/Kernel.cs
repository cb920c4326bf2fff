using System.Security.Cryptography;

namespace TokenSigningBench.Pbkdf2;

/// <summary>One way to compute PBKDF2 with one hash.</summary>
internal abstract class Kernel(Pbkdf2Path path, HashAlgorithmName hash, int digestBytes, int lanes)
{
    public const int MostLanes = 16;

    public Pbkdf2Path Path { get; } = path;

    public HashAlgorithmName Hash { get; } = hash;

    public int DigestBytes { get; } = digestBytes;

    /// <summary>How many chains advance together.</summary>
    public int Lanes { get; } = lanes;

    /// <summary>Whether the hardware does this kernel's work. If not it still gives the right bytes, slowly.</summary>
    public virtual bool IsAccelerated => true;

    /// <summary>What <see cref="KernelTrial"/> found, or zero before it has run.</summary>
    public float TrialCost { get; set; }

    /// <param name="requests">Indices into the batch, in descending order of iterations.</param>
    public abstract void Derive(Batch batch, scoped ReadOnlySpan<int> requests);
}

internal sealed class FrameworkKernel(HashAlgorithmName hash, int digestBytes)
    : Kernel(Pbkdf2Path.Framework, hash, digestBytes, lanes: 1)
{
    public override void Derive(Batch batch, scoped ReadOnlySpan<int> requests)
    {
        foreach (var index in requests)
        {
            var derivation = batch[index];
            Rfc2898DeriveBytes.Pbkdf2(
                derivation.Password,
                derivation.Salt,
                derivation.Destination,
                derivation.Iterations,
                Hash
            );
        }
    }
}
