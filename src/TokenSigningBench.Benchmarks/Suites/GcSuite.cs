using TokenSigningBench.Benchmarks.Running;
using TokenSigningBench.Benchmarks.Runs;
using TokenSigningBench.Common.Statistics;

namespace TokenSigningBench.Benchmarks.Suites;

/// <summary>
/// A process cannot change its collector, and BenchmarkDotNet's in-process toolchain ignores the request, so each mode
/// is a child process.
/// </summary>
public static class GcSuite
{
    // A round trip to the child takes about 0.1 ms.
    private const double MsPerRequest = 25;

    public static Suite Suite { get; } =
        new(SuiteNames.Gc, "Signing and hashing under each garbage collector mode", Cases);

    private static IEnumerable<Case> Cases(SuiteOptions options) =>
        from plain in DefaultSuite.Representative
        from mode in GcMode.All
        select plain with
        {
            Id = $"{Suite.Name}/{mode.ToString().Replace(", ", "-")}/{plain.Id}",
            Work = plain.Work with { GcMode = mode.ToString() },
            Prepare = fixtures => InChild(plain, mode, options, fixtures),
        };

    private static Operation InChild(Case plain, GcMode mode, SuiteOptions options, Fixtures fixtures)
    {
        var worker = fixtures.Keep(mode, () => new WorkerProcess(options.Self, mode, fixtures.Certificates.Location));
        if (worker.ReportedMode != mode.ToString())
        {
            throw new CaseSkippedException(
                $"The child process asked for {mode} GC but reports {worker.ReportedMode}. "
                    + "Server GC needs more than one core."
            );
        }

        var calls = plain.Prepare(fixtures).CallsIn(MsPerRequest);
        worker.Run(plain.Id, calls);

        // The collector has threads of its own, so the whole child is timed.
        return new(() => worker.Run(plain.Id, calls))
        {
            Varies = true,
            Clock = Clock.ProcessCpu,
            ReadClockMs = () => worker.SpentMs,
            Count = calls,
            AllocatedBytes = worker.Run(plain.Id, calls) / calls,
        };
    }
}
