using System.Diagnostics;
using System.Security.Cryptography;
using System.Text;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Crypto.Signing;

namespace TokenSigningBench.Crypto.Timing;

/// <param name="AtOnce">How many signatures were under way together.</param>
public sealed record SignerRate(int AtOnce, double PerSecond);

/// <summary>How fast a key signs that a token or the system's store holds.</summary>
/// <param name="SamplesMs">The time of one signature, in each batch of them.</param>
public sealed record SignerSpeed(UnitCost Cost, IReadOnlyList<double> SamplesMs, IReadOnlyList<SignerRate> Rates);

/// <summary>Times a held key with a bounded number of signatures, as HSMs have quotas and bills.</summary>
public static class SignerTrial
{
    private const int SignaturesPerLevel = 200;
    private const int SignaturesPerBatch = 10;

    // A smart card takes half a second for each.
    private const double LongestLevelMs = 3000;

    private static readonly int[] Crowds = [2, 4, 8, 16];

    /// <summary>
    /// What to say before the first signature. One is made to check the key, and a few to choose the clock.
    /// </summary>
    public static string Notice(string source) =>
        $"Timing {source} with at most "
        + $"{Format.Whole(1 + WorkElsewhere.Calls + ((1 + Crowds.Length) * SignaturesPerLevel))} signatures. "
        + "Nothing on it is changed.";

    public static SignerSpeed Run(SigningAlgorithm algorithm, Func<SigningKey> load, CancellationToken cancellation)
    {
        try
        {
            using var key = load();
            var credentials = algorithm.Credentials(key);
            var token = IdToken.Signer(credentials)();
            IdToken.Check(token, credentials);

            // So few calls would leave the token handler unoptimised, which a server's is not. Warm, it adds
            // microseconds.
            var provider = credentials.Key.CryptoProviderFactory.CreateForSigning(
                credentials.Key,
                credentials.Algorithm
            );
            var signed = Encoding.ASCII.GetBytes(token[..token.LastIndexOf('.')]);
            return Run(() =>
            {
                cancellation.ThrowIfCancellationRequested();
                provider.Sign(signed);
            });
        }
        catch (Exception error)
            when (error is CryptographicException or NotSupportedException or InvalidOperationException)
        {
            throw new MeasurementException(
                $"The key would not sign. Check that this user may use it. {error.Message}",
                error
            );
        }
    }

    private static SignerSpeed Run(Action sign)
    {
        var isElsewhere = WorkElsewhere.IsDoneBy(sign);
        var batches = Alone(sign);
        var samplesMs = batches.ConvertAll(batch => (isElsewhere ? batch.WallMs : batch.CpuMs) / SignaturesPerBatch);
        var alone = new SignerRate(1, 1000 * SignaturesPerBatch / batches.Average(batch => batch.WallMs));
        List<SignerRate> rates = [alone, .. Crowds.Select(atOnce => Rate(atOnce, sign))];
        return new(Sampler.Summarise(samplesMs, varies: true) with { IsElsewhere = isElsewhere }, samplesMs, rates);
    }

    // In batches, as reading the clocks would show beside one quick signature.
    private static List<Reading> Alone(Action sign)
    {
        void SignBatch()
        {
            for (var count = 0; count < SignaturesPerBatch; count++)
                sign();
        }

        List<Reading> batches = [];
        while (
            batches.Count * SignaturesPerBatch < SignaturesPerLevel
            && batches.Sum(batch => batch.WallMs) < LongestLevelMs
        )
        {
            batches.Add(Reading.Of(SignBatch));
        }
        return batches;
    }

    private static SignerRate Rate(int atOnce, Action sign)
    {
        var (left, done, clock) = (SignaturesPerLevel, 0, Stopwatch.StartNew());
        void Work()
        {
            while (Interlocked.Decrement(ref left) >= 0 && clock.ElapsedMilliseconds < LongestLevelMs)
            {
                sign();
                Interlocked.Increment(ref done);
            }
        }

        var workers = Enumerable
            .Range(0, atOnce)
            .Select(_ => Task.Factory.StartNew(Work, TaskCreationOptions.LongRunning));
        Task.WhenAll(workers).GetAwaiter().GetResult();
        return new(atOnce, done / clock.Elapsed.TotalSeconds);
    }
}
