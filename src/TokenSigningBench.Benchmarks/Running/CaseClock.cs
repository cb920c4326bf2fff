using Perfolizer.Horology;
using TokenSigningBench.Common.Statistics;
using TokenSigningBench.Crypto.Timing;

namespace TokenSigningBench.Benchmarks.Running;

/// <summary>Gives BenchmarkDotNet an operation's own clock, and notes the wall clock at each reading.</summary>
internal sealed class CaseClock(Operation operation) : IClock
{
    private const double NanosecondsPerMs = 1e6;

    public string Title => operation.Clock.ToString();
    public bool IsAvailable => true;
    public Frequency Frequency => Frequency.GHz;

    /// <summary>The engine reads the clock once before a sample and once after it.</summary>
    public List<double> WallReadingsMs { get; } = [];

    public double ReadMs() => operation.ReadClockMs?.Invoke() ?? operation.Clock.ReadMs();

    public long GetTimestamp()
    {
        WallReadingsMs.Add(Clock.Wall.ReadMs());
        return (long)(ReadMs() * NanosecondsPerMs);
    }

    /// <summary>The wall-clock time of the latest samples together.</summary>
    public double WallMs(int samples) => WallReadingsMs.TakeLast(2 * samples).Chunk(2).Sum(pair => pair[1] - pair[0]);
}
