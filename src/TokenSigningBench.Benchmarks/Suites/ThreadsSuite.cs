using TokenSigningBench.Benchmarks.Runs;
using TokenSigningBench.Common.Statistics;

namespace TokenSigningBench.Benchmarks.Suites;

public static class ThreadsSuite
{
    // Starting the threads takes a few hundred microseconds, which this makes negligible.
    private const double MsPerThread = 50;

    public static Suite Suite { get; } =
        new(
            SuiteNames.Threads,
            "Throughput from one thread to all cores, sharing one key",
            Cases,
            nameof(SuiteOptions.Threads)
        );

    private static IEnumerable<Case> Cases(SuiteOptions options) =>
        from plain in DefaultSuite.Representative
        from threads in options.Threads
            ?? [.. Enumerable.Range(0, 12).Select(power => Math.Min(1 << power, Environment.ProcessorCount)).Distinct()]
        select plain with
        {
            Id = $"{Suite.Name}/{threads}/{plain.Id}",
            Work = plain.Work with { Threads = threads },
            Prepare = fixtures => Share(plain.Prepare(fixtures), threads),
        };

    // Every thread does the same number of calls. The time per operation is then the inverse of the throughput.
    private static Operation Share(Operation operation, int threads)
    {
        var calls = operation.CallsIn(MsPerThread);
        void Work()
        {
            for (var i = 0; i < calls; i++)
                operation.Invoke();
        }

        Task Start() =>
            Task.Factory.StartNew(Work, CancellationToken.None, TaskCreationOptions.LongRunning, TaskScheduler.Default);
        object RunAll()
        {
            var tasks = Enumerable.Range(0, threads).Select(_ => Start()).ToArray();
            Task.WaitAll(tasks);
            return tasks;
        }

        return operation with
        {
            Invoke = RunAll,
            Clock = Clock.Wall,
            Count = calls * threads,
        };
    }
}
