using System.Security.Cryptography;
using TokenSigningBench.Crypto.Passwords;

namespace TokenSigningBench.Crypto.Timing;

/// <summary>
/// Hashes on every core but one until it is disposed. Cores that share a physical one, a cache or a power budget are
/// slower so.
/// </summary>
public sealed class BusyCores : IDisposable
{
    private const int Iterations = 2000;

    private readonly Thread[] _threads;
    private volatile bool _isStopped;

    public BusyCores()
    {
        _threads =
        [
            .. Enumerable
                .Range(1, Environment.ProcessorCount - 1)
                .Select(_ => new Thread(Work) { IsBackground = true }),
        ];
        Array.ForEach(_threads, thread => thread.Start());
    }

    public void Dispose()
    {
        _isStopped = true;
        Array.ForEach(_threads, thread => thread.Join());
    }

    private void Work()
    {
        while (!_isStopped)
        {
            Rfc2898DeriveBytes.Pbkdf2(
                SampleCredentials.Password,
                SampleCredentials.Password,
                Iterations,
                HashAlgorithmName.SHA512,
                SHA512.HashSizeInBytes
            );
        }
    }
}
