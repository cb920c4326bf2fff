using System.Diagnostics;
using System.Runtime.InteropServices;
using TokenSigningBench.Common.Statistics;

namespace TokenSigningBench.Crypto.Timing;

/// <summary>Reads each <see cref="Clock"/>. Only the Linux path has been run.</summary>
public static class Clocks
{
    // Windows' GetThreadTimes ticks every 15.6 ms, so its cycle counts are used. They run at a constant rate.
    private static readonly Lazy<double> CyclesPerMs = new(CountCyclesPerMs);

    /// <summary>Milliseconds from an arbitrary start.</summary>
    public static double ReadMs(this Clock clock)
    {
        if (clock == Clock.Wall)
            return Stopwatch.GetTimestamp() * 1000.0 / Stopwatch.Frequency;
        if (OperatingSystem.IsWindows())
            return Cycles(clock) / CyclesPerMs.Value;

        // CLOCK_THREAD_CPUTIME_ID and CLOCK_PROCESS_CPUTIME_ID, from each system's time.h.
        var (thread, process) = OperatingSystem.IsMacOS() ? (16, 12) : (3, 2);
        return clock_gettime(clock == Clock.ThreadCpu ? thread : process, out var time) == 0
            ? (time.Seconds * 1e3) + (time.Nanoseconds / 1e6)
            : throw new MeasurementException("This system has no CPU clock, so work cannot be timed.");
    }

    private static ulong Cycles(Clock clock)
    {
        // The pseudo-handles that GetCurrentThread and GetCurrentProcess return.
        const nint ThisThread = -2,
            ThisProcess = -1;
        var succeeded =
            clock == Clock.ThreadCpu
                ? QueryThreadCycleTime(ThisThread, out var cycles)
                : QueryProcessCycleTime(ThisProcess, out cycles);
        return succeeded != 0
            ? cycles
            : throw new MeasurementException("Windows gave no cycle count, so work cannot be timed.");
    }

    // A spin that loses its core counts too few cycles, and nothing counts too many, so the highest of many is the
    // rate.
    private static double CountCyclesPerMs() =>
        Enumerable
            .Range(0, 40)
            .Max(_ =>
            {
                var startMs = Clock.Wall.ReadMs();
                var startCycles = Cycles(Clock.ThreadCpu);
                while (Clock.Wall.ReadMs() < startMs + 0.5)
                    Thread.SpinWait(10);
                return (Cycles(Clock.ThreadCpu) - startCycles) / (Clock.Wall.ReadMs() - startMs);
            });

    [DllImport("libc")]
    private static extern int clock_gettime(int clock, out TimeSpec time);

    [DllImport("kernel32")]
    private static extern int QueryThreadCycleTime(nint thread, out ulong cycles);

    [DllImport("kernel32")]
    private static extern int QueryProcessCycleTime(nint process, out ulong cycles);

    [StructLayout(LayoutKind.Sequential)]
    private readonly record struct TimeSpec(nint Seconds, nint Nanoseconds);
}
