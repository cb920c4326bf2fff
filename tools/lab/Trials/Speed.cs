using System.Diagnostics;
using System.Security.Cryptography;
using Microsoft.AspNetCore.Identity;
using TokenSigningBench.Pbkdf2;

namespace Trials;

/// <summary>
/// Wall-clock time for each hash, with Identity's default setting. The ways take turns, so each ratio is from one
/// moment.
/// </summary>
internal static class Speed
{
    private const int AtOnce = 32;
    private const int Rounds = 21;
    private const string Password = "correct horse";

    public static async Task<object> MeasureAsync()
    {
        var iterations = new PasswordHasherOptions().IterationCount;
        using var framework = new Application(isPooled: false, iterations);
        using var pooled = new Application(isPooled: true, iterations);
        var hash = framework.Hash(Password);
        var salt = new byte[16];
        Pbkdf2Request[] batch =
        [
            .. Enumerable.Range(0, AtOnce).Select(_ => new Pbkdf2Request(salt, salt, iterations, new byte[32])),
        ];

        List<object> rounds = [];
        for (var round = 0; round < Rounds; round++)
        {
            rounds.Add(
                new
                {
                    Framework = await CheckMsAsync(framework, hash, 1),
                    Single = Ms(() => FastPbkdf2.Pbkdf2(Password, salt, iterations, HashAlgorithmName.SHA512, 32)),
                    Alone = await CheckMsAsync(pooled, hash, 1),
                    Batch = Ms(() => FastPbkdf2.DeriveMany(batch, HashAlgorithmName.SHA512)) / AtOnce,
                    Together = await CheckMsAsync(pooled, hash, AtOnce),
                }
            );
        }

        return new
        {
            Path = FastPbkdf2.GetPath(HashAlgorithmName.SHA512, AtOnce).ToString(),
            Rounds = rounds,
            IdleMsPerSecond = await IdleMsPerSecondAsync(),
        };
    }

    private static double Ms(Action work)
    {
        var started = Stopwatch.GetTimestamp();
        work();
        return Stopwatch.GetElapsedTime(started).TotalMilliseconds;
    }

    private static async Task<double> CheckMsAsync(Application application, string hash, int count)
    {
        var started = Stopwatch.GetTimestamp();
        var verdicts = await Task.WhenAll(
            Enumerable.Range(0, count).Select(_ => application.CheckAsync(hash, Password))
        );
        return verdicts.Contains(false)
            ? throw new InvalidOperationException("The right password was refused.")
            : Stopwatch.GetElapsedTime(started).TotalMilliseconds / count;
    }

    // The whole process's, once the JIT has gone quiet.
    private static async Task<double> IdleMsPerSecondAsync()
    {
        var quiet = TimeSpan.FromSeconds(5);
        await Task.Delay(quiet);
        var before = Environment.CpuUsage.TotalTime;
        await Task.Delay(quiet);
        return (Environment.CpuUsage.TotalTime - before).TotalMilliseconds / quiet.TotalSeconds;
    }
}
