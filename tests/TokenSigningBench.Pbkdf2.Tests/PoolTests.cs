using System.Security.Cryptography;
using CsCheck;

namespace TokenSigningBench.Pbkdf2.Tests;

public sealed class PoolTests
{
    private static readonly Gen<Arrival> Arrivals = Gen.Select(
        Gen.Byte.Array[0, 200],
        Gen.Byte.Array[0, 200],
        Gen.Int[1, 60],
        Gen.OneOfConst("SHA1", "SHA256", "SHA384", "SHA512"),
        Gen.Int[0, 100],
        Gen.Int[0, 9],
        (password, salt, iterations, hash, length, fate) =>
            new Arrival(password, salt, iterations, new(hash), length, fate)
    );

    private static CancellationToken Token => TestContext.Current.CancellationToken;

    [Theory]
    [MemberData(nameof(PathTests.Paths), MemberType = typeof(PathTests))]
    public async Task Any_mix_of_settings_arrivals_and_cancellations_equals_the_framework(Pbkdf2Path path)
    {
        PathTests.Forced(path, "SHA1");
        using var pool = new Pbkdf2Pool(
            new() { Threads = 3 },
            hash => PathTests.Forced(path, hash.Name!),
            roundIterations: 7
        );

        await AssertAllRightAsync(pool);
    }

    [Fact]
    public async Task A_chain_keeps_its_bytes_as_it_moves_between_all_the_kernels()
    {
        var here = PathTests
            .Available.Where(each =>
                each.Path != Pbkdf2Path.Framework && (each.Path != Pbkdf2Path.LibCrypto || OperatingSystem.IsLinux())
            )
            .ToLookup(each => each.Hash, each => each.Path);
        var round = 0;
        Engine Next(HashAlgorithmName hash) =>
            PathTests.Forced(
                here[hash.Name!].ElementAt(Interlocked.Increment(ref round) % here[hash.Name!].Count()),
                hash.Name!
            );
        using var pool = new Pbkdf2Pool(new() { Threads = 2 }, Next, roundIterations: 5);

        await AssertAllRightAsync(pool);
    }

    [Fact]
    public async Task The_rfc_vectors_hold_all_at_once()
    {
        using var pool = new Pbkdf2Pool();

        await Task.WhenAll(
            Pbkdf2Vectors.All.Select(async row =>
            {
                var (hash, password, salt, iterations, hex) = row.Data;
                var derived = await pool.DeriveAsync(
                    password,
                    System.Text.Encoding.UTF8.GetBytes(salt),
                    iterations,
                    new(hash),
                    hex.Length / 2,
                    Token
                );
                Assert.Equal(Convert.FromHexString(hex), derived);
            })
        );
    }

    [Fact]
    public async Task Bad_arguments_throw_and_a_hash_that_the_framework_lacks_fails_alone()
    {
        using var pool = new Pbkdf2Pool();
        var sha256 = HashAlgorithmName.SHA256;

        Assert.Throws<ArgumentOutOfRangeException>(() => new Pbkdf2Pool(new() { Threads = 0 }));
        await Assert.ThrowsAsync<ArgumentOutOfRangeException>(() => pool.DeriveAsync("a", [], 0, sha256, 32, Token));
        await Assert.ThrowsAsync<ArgumentOutOfRangeException>(() => pool.DeriveAsync("a", [], 1, sha256, -1, Token));
        await Assert.ThrowsAsync<ArgumentNullException>(() => pool.DeriveAsync("a", [], 1, default, 32, Token));
        await Assert.ThrowsAsync<System.Text.EncoderFallbackException>(() =>
            pool.DeriveAsync("\ud800", [], 1, sha256, 32, Token)
        );
        await Assert.ThrowsAsync<CryptographicException>(() =>
            pool.DeriveAsync("a", [], 1, HashAlgorithmName.MD5, 32, Token)
        );
        Assert.Equal(
            Rfc2898DeriveBytes.Pbkdf2("a"u8, [], 9, sha256, 32),
            await pool.DeriveAsync("a", [], 9, sha256, 32, Token)
        );
    }

    // Invented costs of a pass: 1 lane 0.55, 2 lanes 1.0, 4 lanes 1.02, 8 lanes 1.3.
    [Theory]
    [InlineData(1, 1)]
    [InlineData(2, 4)]
    [InlineData(4, 4)]
    [InlineData(5, 8)]
    [InlineData(40, 8)]
    public void A_round_is_as_wide_as_is_quickest(int chains, int lanes)
    {
        Dictionary<int, double> costs = new()
        {
            [1] = 0.55,
            [2] = 1,
            [4] = 1.02,
            [8] = 1.3,
        };
        var framework = new FrameworkKernel(HashAlgorithmName.SHA256, 32);
        var kernels = new Kernels(framework, [.. costs.Keys.Select(width => new ScriptedKernel(width))]);

        var engine = new Engine(kernels, kernel => kernel == framework ? 1 : costs[kernel.Lanes]);

        Assert.Equal(lanes, Assert.IsType<ScriptedKernel>(engine.Quickest(chains, mayUseFramework: true)).Lanes);
    }

    [Fact]
    public void Where_the_framework_is_quickest_it_gets_only_a_chain_that_has_not_started()
    {
        var kernels = new Kernels(new FrameworkKernel(HashAlgorithmName.SHA256, 32), [new ScriptedKernel(8)]);
        var engine = new Engine(kernels, kernel => kernel.Lanes == 1 ? 1 : 1.5);

        Assert.Same(kernels.Framework, engine.Quickest(1, mayUseFramework: true));
        Assert.Same(kernels.Fast[0], engine.Quickest(1, mayUseFramework: false));
    }

    private static async Task AssertAllRightAsync(Pbkdf2Pool pool)
    {
        List<Task> checks = [];
        foreach (var arrival in Arrivals.Take(300))
        {
            using var cancel = new CancellationTokenSource();
            var deriving = pool.DeriveAsync(
                arrival.Password,
                arrival.Salt,
                arrival.Iterations,
                arrival.Hash,
                arrival.Length,
                cancel.Token
            );
            checks.Add(arrival.AssertRightAsync(deriving));
            if (arrival.WaitsForAnEarlierOne)
                await checks[Math.Max(0, checks.Count - 20)];
            if (arrival.IsCancelled)
                await cancel.CancelAsync();
        }

        await Task.WhenAll(checks);
    }

    private sealed record Arrival(
        byte[] Password,
        byte[] Salt,
        int Iterations,
        HashAlgorithmName Hash,
        int Length,
        int Fate
    )
    {
        public bool IsCancelled => Fate < 2;
        public bool WaitsForAnEarlierOne => Fate is 1 or 2;

        public async Task AssertRightAsync(Task<byte[]> deriving)
        {
            try
            {
                Assert.Equal(Rfc2898DeriveBytes.Pbkdf2(Password, Salt, Iterations, Hash, Length), await deriving);
            }
            catch (OperationCanceledException) when (IsCancelled) { }
        }
    }
}
