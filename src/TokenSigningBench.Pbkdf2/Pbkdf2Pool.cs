using System.Diagnostics.CodeAnalysis;
using System.Security.Cryptography;
using System.Text;
using TokenSigningBench.Pbkdf2.Pooling;

namespace TokenSigningBench.Pbkdf2;

/// <summary>
/// Runs concurrent derivations side by side in SIMD lanes, on threads of its own. Each joins a free lane between two
/// short rounds of iterations and leaves when it is done. One pool serves a whole process, and every member is
/// thread-safe.
/// </summary>
[SuppressMessage(
    "ApiDesign",
    "RS0026",
    Justification = "The overloads differ in their first parameter, so no call is ambiguous."
)]
public sealed class Pbkdf2Pool : IDisposable
{
    /// <summary>
    /// The name of the <see cref="System.Diagnostics.Metrics.Meter"/> that every pool publishes under.
    /// </summary>
    public const string MeterName = "TokenSigningBench.Pbkdf2";

    // 0.2 to 2 ms, which is the longest that a newcomer waits for a free lane. Changing rounds costs under 1% of that.
    private const int RoundIterations = 2048;

    // The framework refuses a string that is not valid UTF-16, in the same way.
    private static readonly UTF8Encoding StrictUtf8 = new(
        encoderShouldEmitUTF8Identifier: false,
        throwOnInvalidBytes: true
    );

    private readonly Func<HashAlgorithmName, Engine?> _engines;
    private readonly JobQueue _queue;

    // The framework cannot be paused, so its long jobs have threads of their own, and the system shares the cores out.
    private readonly JobQueue _longFrameworkQueue;
    private readonly PoolMetrics _metrics;

    /// <summary>
    /// Creates a pool. Its threads start when they are first needed, and use no CPU while it is empty.
    /// </summary>
    /// <param name="options">Its size; the defaults if null.</param>
    /// <exception cref="ArgumentOutOfRangeException">An option is out of range. The message names it.</exception>
    public Pbkdf2Pool(Pbkdf2PoolOptions? options = null)
        : this(options ?? new(), FastPbkdf2.EngineFor, RoundIterations) { }

    internal Pbkdf2Pool(Pbkdf2PoolOptions options, Func<HashAlgorithmName, Engine?> engines, int roundIterations)
    {
        options.Validate();
        void StartWorker(JobQueue queue) => Worker.Start(queue, engines, roundIterations);

        MaxWait = options.MaxWait;
        _engines = engines;
        _queue = new(options.Threads, options.Capacity, StartWorker);
        _longFrameworkQueue = new(Math.Max(1, options.Threads / 2), options.Capacity, StartWorker);
        _metrics = new(this, [_queue, _longFrameworkQueue]);
    }

    /// <inheritdoc cref="Pbkdf2PoolOptions.MaxWait"/>
    public TimeSpan MaxWait { get; }

    /// <summary>
    /// Gives the bytes of <see cref="Rfc2898DeriveBytes.Pbkdf2(byte[], byte[], int, HashAlgorithmName, int)"/>.
    /// </summary>
    /// <param name="password">The password. It is copied before this returns, and the copy is wiped afterwards.</param>
    /// <param name="salt">The salt, which is copied too.</param>
    /// <param name="iterations">The number of iterations.</param>
    /// <param name="hashAlgorithm">The hash to use with HMAC.</param>
    /// <param name="outputLength">The size of the key, in bytes.</param>
    /// <param name="cancellationToken">Cancels the task at once, and frees its lane within a round.</param>
    /// <returns>
    /// The key. The task fails with <see cref="Pbkdf2PoolFullException"/> if the pool is full or <see cref="MaxWait"/>
    /// passes, with <see cref="ObjectDisposedException"/> if it is disposed first, and with the framework's exception
    /// for a hash that it lacks.
    /// </returns>
    /// <exception cref="ArgumentException">
    /// The count is not positive, the length is negative, or the hash has no name.
    /// </exception>
    public Task<byte[]> DeriveAsync(
        ReadOnlySpan<byte> password,
        ReadOnlySpan<byte> salt,
        int iterations,
        HashAlgorithmName hashAlgorithm,
        int outputLength,
        CancellationToken cancellationToken = default
    ) => RunAsync(new(password, salt, iterations, hashAlgorithm, outputLength), cancellationToken);

    /// <inheritdoc cref="DeriveAsync(ReadOnlySpan{byte}, ReadOnlySpan{byte}, int, HashAlgorithmName, int, CancellationToken)"/>
    /// <remarks>The password is encoded as UTF-8.</remarks>
    /// <exception cref="EncoderFallbackException"><paramref name="password"/> is not valid UTF-16.</exception>
    public Task<byte[]> DeriveAsync(
        string password,
        ReadOnlySpan<byte> salt,
        int iterations,
        HashAlgorithmName hashAlgorithm,
        int outputLength,
        CancellationToken cancellationToken = default
    )
    {
        ArgumentNullException.ThrowIfNull(password);
        var utf8 = GC.AllocateArray<byte>(StrictUtf8.GetByteCount(password), pinned: true);
        try
        {
            StrictUtf8.GetBytes(password, utf8);
            return DeriveAsync(utf8, salt, iterations, hashAlgorithm, outputLength, cancellationToken);
        }
        finally
        {
            CryptographicOperations.ZeroMemory(utf8);
        }
    }

    /// <summary>
    /// Waits in the queue as a derivation would, and is refused as it would be, but computes next to nothing.
    /// </summary>
    /// <param name="iterations">The iterations of the derivation that it stands for.</param>
    /// <param name="hashAlgorithm">That derivation's hash.</param>
    /// <param name="cancellationToken">Leaves the queue.</param>
    public Task WaitForTurnAsync(
        int iterations,
        HashAlgorithmName hashAlgorithm,
        CancellationToken cancellationToken = default
    ) => RunAsync(new([], [], iterations: 1, hashAlgorithm, outputLength: 1) { Work = iterations }, cancellationToken);

    /// <summary>Fails every unfinished task with <see cref="ObjectDisposedException"/>, and ends the threads.</summary>
    public void Dispose()
    {
        _queue.Close();
        _longFrameworkQueue.Close();
        _metrics.Dispose();
    }

    private async Task<byte[]> RunAsync(Job job, CancellationToken cancellation)
    {
        var wouldKeepAThread =
            job.IsLong && _engines(job.Hash)?.Quickest(chains: 1, mayUseFramework: false) is not ChainKernel;
        var queue = wouldKeepAThread ? _longFrameworkQueue : _queue;
        queue.Add(job, cancellation);
        using var cancelling = cancellation.UnsafeRegister((_, token) => queue.Cancel(job, token), null);
        using var expiring = new Timer(_ => queue.Expire(job, MaxWait), null, MaxWait, Timeout.InfiniteTimeSpan);
        return await job.Result.Task.ConfigureAwait(false);
    }
}
