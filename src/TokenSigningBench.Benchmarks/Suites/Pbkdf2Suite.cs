using System.Security.Cryptography;
using System.Text;
using Microsoft.AspNetCore.Cryptography.KeyDerivation;
using TokenSigningBench.Benchmarks.Runs;
using TokenSigningBench.Common.Statistics;
using TokenSigningBench.Crypto.Passwords;
using TokenSigningBench.Pbkdf2;

namespace TokenSigningBench.Benchmarks.Suites;

/// <summary>Every PBKDF2 that a .NET program might use, on identical inputs.</summary>
public static class Pbkdf2Suite
{
    // Two passes of AVX2's eight 32-bit lanes, or one of AVX-512's sixteen.
    private const int BatchSize = 16;

    private static readonly Pbkdf2Pool OneThread = new(new() { Threads = 1, MaxWait = Timeout.InfiniteTimeSpan });

    public static Suite Suite { get; } =
        new(
            SuiteNames.Pbkdf2,
            "PBKDF2 implementations, ours among them, against the floor of two compressions",
            Cases,
            nameof(SuiteOptions.Iterations)
        );

    private static IEnumerable<Case> Cases(SuiteOptions options) =>
        from iterations in options.Iterations ?? [ServerDefaults.LegacyKeycloakIterations]
        from scheme in PasswordSchemes.All.OfType<Pbkdf2Scheme>()
        from survey in Survey(scheme, scheme.At(iterations))
        select survey;

    private static Case[] Survey(Pbkdf2Scheme scheme, HashSetting setting)
    {
        string Id(string name) => $"{Suite.Name}/{scheme.Name}/{setting.Iterations}/{name}";
        Case Surveyed(HashImplementation implementation, string? path = null) =>
            HashingCases.Hash(Id(implementation.Name), setting, implementation, path);
        Case Other(string name, string display, Func<Pbkdf2Scheme, HashSetting, byte[], byte[], byte[]> derive) =>
            Surveyed(new(name, display, (each, password, salt) => derive(scheme, each, password, salt)));

        // The batch and the floor are no single hash, so they prepare themselves. The framework's time is their
        // estimate.
        var framework = HashingCases.Hash(setting);
        Case Bare(string name, string display, Func<Pbkdf2Scheme, HashSetting, Operation> prepare, string? path = null)
        {
            var work = framework.Work with { Implementation = name, Library = display, Variant = path };
            return new(Id(name), work, _ => prepare(scheme, setting)) { EstimateMs = framework.EstimateMs };
        }

        return
        [
            Other("textbook", "Textbook loop, 4 compressions", TextbookPbkdf2.Derive),
            Other("instance", "new Rfc2898DeriveBytes(…)", WithInstance),
            framework,
            Other("key-derivation", "ASP.NET Core KeyDerivation", WithKeyDerivation),
            Surveyed(scheme.BouncyCastle),
            Surveyed(scheme.Fast, FastPbkdf2.GetPath(scheme.Hash).ToString()),
            Bare(
                CaseNames.Batch,
                $"FastPbkdf2, batch of {BatchSize}",
                Batch,
                FastPbkdf2.GetPath(scheme.Hash, BatchSize).ToString()
            ),
            Bare(Pbkdf2Scheme.PooledName, $"Pbkdf2Pool, {BatchSize} at once", Pooled, scheme.PooledPath.ToString()),
            Bare(CaseNames.Floor, "Floor: 2 bare compressions", Floor),
        ];
    }

    private static byte[] WithKeyDerivation(Pbkdf2Scheme scheme, HashSetting setting, byte[] password, byte[] salt)
    {
        var prf = Enum.Parse<KeyDerivationPrf>($"HMAC{scheme.Hash.Name}");
        return KeyDerivation.Pbkdf2(
            Encoding.UTF8.GetString(password),
            salt,
            prf,
            setting.RequireIterations(),
            setting.DerivedBytes
        );
    }

    private static byte[] WithInstance(Pbkdf2Scheme scheme, HashSetting setting, byte[] password, byte[] salt)
    {
#pragma warning disable SYSLIB0060, CA5379 // The obsolete constructor is the subject.
        using var instance = new Rfc2898DeriveBytes(password, salt, setting.RequireIterations(), scheme.Hash);
#pragma warning restore SYSLIB0060, CA5379
        return instance.GetBytes(setting.DerivedBytes);
    }

    private static Operation Batch(Pbkdf2Scheme scheme, HashSetting setting)
    {
        var (password, salt) = (SampleCredentials.Password, SampleCredentials.Salt);
        Pbkdf2Request Request() => new(password, salt, setting.RequireIterations(), new byte[setting.DerivedBytes]);
        var requests = Enumerable.Range(0, BatchSize).Select(_ => Request()).ToArray();
        object Derive()
        {
            FastPbkdf2.DeriveMany(requests, scheme.Hash);
            return requests;
        }

        Derive();
        var expected = scheme.Framework.Derive(setting, password, salt);
        return requests.All(request => request.Destination.Span.SequenceEqual(expected))
            ? new(Derive) { Count = BatchSize }
            : throw new MeasurementException($"DeriveMany and the framework disagree on {scheme.Describe(setting)}.");
    }

    private static Operation Pooled(Pbkdf2Scheme scheme, HashSetting setting)
    {
        var (password, salt) = (SampleCredentials.Password, SampleCredentials.Salt);
        Task<byte[]> One(int _) =>
            OneThread.DeriveAsync(password, salt, setting.RequireIterations(), scheme.Hash, setting.DerivedBytes);
        byte[][] Derive() => Task.WhenAll(Enumerable.Range(0, BatchSize).Select(One)).GetAwaiter().GetResult();

        var expected = scheme.Framework.Derive(setting, password, salt);
        return Derive().All(key => key.SequenceEqual(expected))
            ? new(Derive) { Count = BatchSize, Clock = Clock.ProcessCpu }
            : throw new MeasurementException($"Pbkdf2Pool and the framework disagree on {scheme.Describe(setting)}.");
    }

    // The platform's hash over two blocks an iteration, from a buffer that stays in the first-level cache.
    private static Operation Floor(Pbkdf2Scheme scheme, HashSetting setting)
    {
        var buffer = new byte[16 * 1024];
        var total = 2L * setting.RequireIterations() * scheme.BlockBytes;
        return new(() =>
        {
            using var hash = IncrementalHash.CreateHash(scheme.Hash);
            for (var left = total; left > 0; left -= buffer.Length)
                hash.AppendData(buffer, 0, (int)Math.Min(left, buffer.Length));
            return hash.GetHashAndReset();
        });
    }
}
