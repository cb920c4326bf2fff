using System.Security.Cryptography;

namespace TokenSigningBench.Pbkdf2.Pooling;

/// <summary>
/// One derivation in the pool. It takes one lane, and computes its blocks of output in turn. Its secrets are pinned, so
/// that the collector leaves no copy, and only the queue or the one worker that took it touches them.
/// </summary>
internal sealed class Job
{
    // Longer than the block of any hash that the framework has. SHA3-256's is the longest, at 136 bytes.
    private const int LongPasswordBytes = 256;

    // Work is counted in blocks of Identity's key. That is within a factor of two for every hash.
    private const int UsualBlockBytes = 32;

    // Above a second or so on any path, and above every published minimum.
    private const int LongWork = 2_000_000;

    private readonly byte[] _salt;
    private readonly byte[] _output;
    private readonly Chain[] _chain = GC.AllocateArray<Chain>(1, pinned: true);
    private int _block;

    public Job(
        ReadOnlySpan<byte> password,
        ReadOnlySpan<byte> salt,
        int iterations,
        HashAlgorithmName hashAlgorithm,
        int outputLength
    )
    {
        ArgumentOutOfRangeException.ThrowIfNegativeOrZero(iterations);
        ArgumentOutOfRangeException.ThrowIfNegative(outputLength);
        ArgumentException.ThrowIfNullOrEmpty(hashAlgorithm.Name, nameof(hashAlgorithm));
        Password = KeyOf(password, hashAlgorithm);
        Hash = hashAlgorithm;
        _salt = salt.ToArray();
        _output = new byte[outputLength];
        Iterations = iterations;
        Work = iterations * Math.Max(1, Math.Ceiling((double)outputLength / UsualBlockBytes));
    }

    // The caller's code must never run on a worker.
    public TaskCompletionSource<byte[]> Result { get; } = new(TaskCreationOptions.RunContinuationsAsynchronously);

    public byte[] Password { get; }

    public HashAlgorithmName Hash { get; }

    public int Iterations { get; }

    /// <summary>The iterations of all its blocks, which decide its place in the queue.</summary>
    public double Work { get; init; }

    public bool IsLong => Work > LongWork;

    /// <summary>Its place in the queue: when it is due, and then when it came.</summary>
    public (double Due, long Arrival) Turn { get; set; }

    public ref Chain Chain => ref _chain[0];

    /// <summary>The iterations that the present block still needs.</summary>
    public int Left { get; private set; }

    public bool IsUnderWay => Left > 0 || _block > 0;

    public bool IsDone { get; private set; }

    public Exception? Fault { get; set; }

    public bool IsOver => IsDone || Fault is not null || Result.Task.IsCompleted;

    /// <summary>Starts the next block's chain, unless one is running.</summary>
    public void Prepare(ChainKernel kernel)
    {
        if (Left > 0)
            return;
        kernel.Start(Password, _salt, _block, ref Chain);
        Left = Iterations - 1;
    }

    public void Advanced(int iterations, int digestBytes)
    {
        Left -= iterations;
        if (Left > 0)
            return;

        var rest = _output.AsSpan(_block++ * digestBytes);
        Chain.Sum[..Math.Min(digestBytes, rest.Length)].CopyTo(rest);
        if (rest.Length <= digestBytes)
            IsDone = true;
    }

    public void RunInFramework()
    {
        Rfc2898DeriveBytes.Pbkdf2(Password, _salt, _output, Iterations, Hash);
        IsDone = true;
    }

    /// <summary>Wipes it, and gives the caller the outcome if the task has none yet.</summary>
    public void End()
    {
        CryptographicOperations.ZeroMemory(Password);
        ChainKernel.Wipe(_chain);
        if (Fault is not null)
            Result.TrySetException(Fault);
        if (!IsDone || !Result.TrySetResult(_output))
            CryptographicOperations.ZeroMemory(_output);
    }

    // HMAC uses the hash of a key that is longer than a block (RFC 2104, section 2), so only that need wait.
    private static byte[] KeyOf(ReadOnlySpan<byte> password, HashAlgorithmName hashAlgorithm)
    {
        if (password.Length <= LongPasswordBytes)
        {
            var copy = GC.AllocateArray<byte>(password.Length, pinned: true);
            password.CopyTo(copy);
            return copy;
        }

        using var hash = IncrementalHash.CreateHash(hashAlgorithm);
        var digest = GC.AllocateArray<byte>(hash.HashLengthInBytes, pinned: true);
        hash.AppendData(password);
        hash.GetHashAndReset(digest);
        return digest;
    }
}
