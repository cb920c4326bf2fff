using System.Diagnostics.Metrics;
using System.Security.Cryptography;
using TokenSigningBench.Pbkdf2.Pooling;

namespace TokenSigningBench.Pbkdf2.Tests;

/// <summary>One thread with two lanes. An endless derivation holds a lane for as long as a test needs.</summary>
public sealed class PoolOverloadTests : IDisposable
{
    private static readonly HashAlgorithmName Sha256 = HashAlgorithmName.SHA256;
    private static readonly byte[] Expected = Rfc2898DeriveBytes.Pbkdf2("short"u8, [], 500, Sha256, 32);

    private readonly Pbkdf2Pool _pool;
    private Action<int> _onRound = _ => { };

    public PoolOverloadTests()
    {
        var kernels = new Kernels(
            new FrameworkKernel(Sha256, 32),
            [new ScriptedKernel(2) { OnAdvance = chains => _onRound(chains) }]
        );
        var engine = new Engine(kernels, kernel => kernel.Lanes == 2 ? 1 : 9) { SkipsShortWork = false };
        _pool = new(
            new()
            {
                Threads = 1,
                Capacity = 3,
                MaxWait = Timeout.InfiniteTimeSpan,
            },
            _ => engine,
            roundIterations: 50
        );
    }

    private static CancellationToken Token => TestContext.Current.CancellationToken;

    public void Dispose() => _pool.Dispose();

    [Fact]
    public async Task A_short_derivation_passes_long_ones_that_fill_the_lanes()
    {
        Task[] endless = [Endless(Token), Endless(Token)];

        Assert.Equal(Expected, await Short());
        Assert.DoesNotContain(endless, task => task.IsCompleted);
    }

    [Fact]
    public async Task A_full_pool_refuses_at_once_and_cancelling_makes_room()
    {
        using var cancel = new CancellationTokenSource();
        Task[] endless = [Endless(Token), Endless(Token), Endless(cancel.Token)];

        Assert.IsType<Pbkdf2PoolFullException>(Short().Exception?.InnerException);
        await cancel.CancelAsync();

        await Assert.ThrowsAnyAsync<OperationCanceledException>(() => endless[2]);
        Assert.Equal(Expected, await Short());
    }

    [Fact]
    public async Task Cancelling_frees_a_lane()
    {
        using var cancel = new CancellationTokenSource();
        _ = Endless(Token);
        var cancelled = Endless(cancel.Token);
        await RoundOf(2);

        await cancel.CancelAsync();

        await Assert.ThrowsAnyAsync<OperationCanceledException>(() => cancelled);
        await RoundOf(1);
    }

    [Fact]
    public async Task Shutdown_fails_every_task_and_every_later_one()
    {
        Task[] endless = [Endless(Token), Endless(Token), Endless(Token)];
        await RoundOf(2);

        _pool.Dispose();

        foreach (var task in endless.Append(Short()))
            await Assert.ThrowsAsync<ObjectDisposedException>(() => task);
    }

    [Fact]
    public async Task A_round_that_throws_fails_nobody()
    {
        _onRound = _ => throw new InvalidOperationException();

        Assert.All(await Task.WhenAll(Short(), Short(), Short()), derived => Assert.Equal(Expected, derived));
    }

    [Fact]
    public async Task The_queue_and_the_lanes_are_published()
    {
        Dictionary<string, long> seen = [];
        using var listener = new MeterListener();
        listener.InstrumentPublished = (instrument, self) =>
        {
            if (instrument.Meter.Scope == _pool)
                self.EnableMeasurementEvents(instrument);
        };
        listener.SetMeasurementEventCallback<int>((instrument, value, _, _) => seen[instrument.Name] = value);
        listener.SetMeasurementEventCallback<long>((instrument, value, _, _) => seen[instrument.Name] = value);
        listener.Start();
        Task[] tasks = [Endless(Token), Endless(Token), Endless(Token), Endless(Token)];

        await RoundOf(2, listener.RecordObservableInstruments);

        Assert.True(tasks[3].IsFaulted);
        Assert.Equal(
            "lanes.busy 2, lanes.open 2, queue.length 1, refused 1",
            string.Join(", ", seen.Select(pair => $"{pair.Key["pbkdf2.pool.".Length..]} {pair.Value}").Order())
        );
    }

    [Fact]
    public async Task On_the_frameworks_path_a_long_derivation_keeps_no_thread_from_the_others()
    {
        using var pool = new Pbkdf2Pool(new() { Threads = 1 }, _ => null, roundIterations: 50);
        var slow = pool.DeriveAsync("long", [], 8_000_000, Sha256, 32, Token);

        // The second cannot have gone in front of the long one by chance.
        Assert.Equal(Expected, await pool.DeriveAsync("short", [], 500, Sha256, 32, Token));
        Assert.Equal(Expected, await pool.DeriveAsync("short", [], 500, Sha256, 32, Token));
        Assert.False(slow.IsCompleted);
    }

    [Theory]
    [InlineData("SHA1")]
    [InlineData("SHA256")]
    [InlineData("SHA384")]
    [InlineData("SHA512")]
    public async Task Only_the_digest_of_a_very_long_password_waits(string name)
    {
        var (password, hash) = (Enumerable.Repeat((byte)'p', 1_000_000).ToArray(), new HashAlgorithmName(name));
        using var pool = new Pbkdf2Pool();

        Assert.InRange(new Job(password, [], 100, hash, 32).Password.Length, 20, 64);
        Assert.Equal(
            Rfc2898DeriveBytes.Pbkdf2(password.AsSpan(), [], 100, hash, 32),
            await pool.DeriveAsync(password, [], 100, hash, 32, Token)
        );
    }

    [Fact]
    public void A_job_that_ends_keeps_no_secret()
    {
        var job = new Job("word"u8, [], 100, Sha256, 32);
        job.Prepare(new ScriptedKernel(1));
        Assert.NotEqual(new byte[64], job.Chain.Inner[..].ToArray());

        job.End();

        Assert.Equal(new byte[4], job.Password);
        Assert.Equal(
            new byte[256],
            System.Runtime.InteropServices.MemoryMarshal.AsBytes(new Span<Chain>(ref job.Chain)).ToArray()
        );
    }

    private Task<byte[]> Short() => _pool.DeriveAsync("short", [], 500, Sha256, 32, Token);

    private Task<byte[]> Endless(CancellationToken token) =>
        _pool.DeriveAsync("long", [], int.MaxValue, Sha256, 32, token);

    // Waits for a round of that many chains, and acts inside it.
    private Task RoundOf(int chains, Action? act = null)
    {
        TaskCompletionSource seen = new(TaskCreationOptions.RunContinuationsAsynchronously);
        _onRound = count =>
        {
            if (count != chains || seen.Task.IsCompleted)
                return;
            act?.Invoke();
            seen.SetResult();
        };
        return seen.Task.WaitAsync(TimeSpan.FromMinutes(1), Token);
    }
}
