using System.Diagnostics.CodeAnalysis;
using System.Security.Cryptography;
using System.Text;
using TokenSigningBench.Pbkdf2.Pooling;

namespace TokenSigningBench.Pbkdf2;

/// <summary>
/// Runs concurrent derivations side by side in SIMD lanes, on threads of its own. Each joins a free lane between two
/// short rounds of iterations and leaves when it is done. One pool serves a whole process, and every member is thread-safe.
/// </summary>
[SuppressMessage("ApiDesign", "RS0026", Justification = "The overloads differ in their first parameter, so no call is ambiguous.")]
public sealed class Pbkdf2Pool : IDisposable
{
    /// <summary>The name of the <see cref="System.Diagnostics.Metrics.Meter"/> that every pool publishes under.</summary>
    public const string MeterName = "TokenSigningBench.Pbkdf2";

    // 0.2 to 2 ms, which is the longest that a newcomer waits for a free lane. Changing rounds costs under 1% of that.
    private const int RoundIterations = 2048;

    // The framework refuses a string that is not valid UTF-16, in the same way.
    private static readonly UTF8Encoding StrictUtf8 = new(encoderShouldEmitUTF8Identifier: false, throwOnInvalidBytes: true);

    private readonly JobQueue _queue;
    private readonly PoolMetrics _metrics;

    /// <summary>Creates a pool. Its threads start when they are first needed, and use no CPU while it is empty.</summary>
    /// <param name="options">Its size; the defaults if null.</param>
    /// <exception cref="ArgumentOutOfRangeException">An option is not positive.</exception>
    public Pbkdf2Pool(Pbkdf2PoolOptions? options = null)
        : this(options ?? new(), FastPbkdf2.EngineFor, RoundIterations) { }

    internal Pbkdf2Pool(Pbkdf2PoolOptions options, Func<HashAlgorithmName, Engine?> engines, int roundIterations)
    {
        ArgumentOutOfRangeException.ThrowIfNegativeOrZero(options.Threads);
        ArgumentOutOfRangeException.ThrowIfNegativeOrZero(options.Capacity);
        _queue = new(options.Threads, options.Capacity, queue => Worker.Start(queue, engines, roundIterations));
        _metrics = new(this, _queue);
    }

    /// <summary>Gives the bytes of <see cref="Rfc2898DeriveBytes.Pbkdf2(byte[], byte[], int, HashAlgorithmName, int)"/>.</summary>
    /// <param name="password">The password. It is copied before this returns, and the copy is wiped afterwards.</param>
    /// <param name="salt">The salt, which is copied too.</param>
    /// <param name="iterations">The number of iterations.</param>
    /// <param name="hashAlgorithm">The hash to use with HMAC.</param>
    /// <param name="outputLength">The size of the key, in bytes.</param>
    /// <param name="cancellationToken">Cancels the task at once, and frees its lane within a round.</param>
    /// <returns>
    /// The key. The task fails with <see cref="Pbkdf2PoolFullException"/> if the pool is full, with
    /// <see cref="ObjectDisposedException"/> if it is disposed first, and with the framework's exception for a hash that it lacks.
    /// </returns>
    /// <exception cref="ArgumentException">The count is not positive, the length is negative, or the hash has no name.</exception>
    public Task<byte[]> DeriveAsync(
        ReadOnlySpan<byte> password,
        ReadOnlySpan<byte> salt,
        int iterations,
        HashAlgorithmName hashAlgorithm,
        int outputLength,
        CancellationToken cancellationToken = default
    )
    {
        var job = new Job(password.Length, salt, iterations, hashAlgorithm, outputLength);
        password.CopyTo(job.Password);
        return RunAsync(job, cancellationToken);
    }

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
        var job = new Job(StrictUtf8.GetByteCount(password), salt, iterations, hashAlgorithm, outputLength);
        StrictUtf8.GetBytes(password, job.Password);
        return RunAsync(job, cancellationToken);
    }

    /// <summary>Fails every unfinished task with <see cref="ObjectDisposedException"/>, and ends the threads.</summary>
    public void Dispose()
    {
        _queue.Close();
        _metrics.Dispose();
    }

    private async Task<byte[]> RunAsync(Job job, CancellationToken cancellation)
    {
        _queue.Add(job, cancellation);
        using var cancelling = cancellation.UnsafeRegister((_, token) => _queue.Cancel(job, token), null);
        return await job.Result.Task.ConfigureAwait(false);
    }
}
