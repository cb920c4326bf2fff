using System.Security.Cryptography;

namespace TokenSigningBench.Pbkdf2.Tests;

/// <summary>
/// Code that the JIT has not yet optimised may allocate where optimised code does not. Other tests warm the code up and
/// hide that, so CI also runs this class alone.
/// </summary>
[Collection(nameof(DropInTests))]
public sealed class AllocationTests
{
    private readonly byte[] _salt = new byte[16];

    [Fact]
    public void The_span_overloads_allocate_nothing()
    {
        var destination = new byte[100];
        var batch = Requests(100);

        var bytes = AllocatedAfterFirstUse(() =>
        {
            FastPbkdf2.Pbkdf2("password"u8, _salt, destination.AsSpan(0, 32), 100, HashAlgorithmName.SHA256);
            FastPbkdf2.Pbkdf2("password".AsSpan(), _salt, destination, 100, HashAlgorithmName.SHA512);
            FastPbkdf2.DeriveMany(batch, HashAlgorithmName.SHA256);
        });

        Assert.Equal(0, bytes);
    }

    [Theory]
    [MemberData(nameof(PathTests.PathsAndHashes), MemberType = typeof(PathTests))]
    public void No_path_allocates(Pbkdf2Path path, string hash)
    {
        var engine = PathTests.Forced(path, hash);
        var batch = Requests(3);

        Assert.Equal(0, AllocatedAfterFirstUse(() => engine.Derive(new Batch(batch))));
    }

    private static long AllocatedAfterFirstUse(Action work)
    {
        // A collection that is under way can empty ArrayPool, or charge this thread for memory that it has reserved and
        // not used.
        GC.Collect();
        GC.WaitForPendingFinalizers();
        work();

        var before = GC.GetAllocatedBytesForCurrentThread();
        work();
        return GC.GetAllocatedBytesForCurrentThread() - before;
    }

    private Pbkdf2Request[] Requests(int count) =>
        [.. Enumerable.Range(0, count).Select(i => new Pbkdf2Request(_salt, new byte[200], 100 + i, new byte[32]))];
}
