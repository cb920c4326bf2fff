namespace Trials;

/// <summary>Right and wrong passwords, many at once, against the framework's hashes at mixed costs.</summary>
internal static class Soak
{
    private const int Batches = 10;
    private const int ChecksPerBatch = 10_000;
    private const int Users = 100;
    private const int AtOnce = 64;

    // From under one of the pool's rounds to several. The application's own is the lowest, so that none is rehashed.
    private const int FewestIterations = 1000;
    private const int MoreForEachUser = 131;

    public static async Task<object> RunAsync()
    {
        string[] hashes = [.. Enumerable.Range(0, Users).Select(FrameworkHash)];
        using var pooled = new Application(isPooled: true, FewestIterations);
        var wrongVerdicts = 0;
        List<long> heapKiB = [];
        for (var batch = 0; batch < Batches; batch++)
        {
            await Parallel.ForAsync(
                0,
                ChecksPerBatch,
                new ParallelOptions { MaxDegreeOfParallelism = AtOnce },
                async (check, _) =>
                {
                    // A wrong password is a neighbour's, which is likely to be in another lane just now.
                    var (user, isRight) = (check % Users, check % 3 > 0);
                    if (await pooled.CheckAsync(hashes[user], Password(isRight ? user : user + 1)) != isRight)
                        Interlocked.Increment(ref wrongVerdicts);
                }
            );
            heapKiB.Add(GC.GetTotalMemory(forceFullCollection: true) / 1024);
        }

        return new
        {
            Checks = Batches * ChecksPerBatch,
            WrongVerdicts = wrongVerdicts,
            HeapKiB = heapKiB,
        };
    }

    private static string Password(int user) => $"password {user}";

    private static string FrameworkHash(int user)
    {
        using var framework = new Application(isPooled: false, FewestIterations + (user * MoreForEachUser));
        return framework.Hash(Password(user));
    }
}
