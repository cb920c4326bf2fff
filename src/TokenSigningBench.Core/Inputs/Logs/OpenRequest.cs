using TokenSigningBench.Core.Traces;

namespace TokenSigningBench.Core.Inputs.Logs;

/// <summary>What a log has shown of one request that has not ended.</summary>
/// <param name="number">How many of its writer's requests had ended when it was first seen.</param>
internal sealed class OpenRequest(long number)
{
    private const int MostWork = 100;
    private const int MostGaps = 5;

    // Shorter gaps are a request's ordinary work.
    private const double LeastGapMs = 100;

    // EF Core logs whole milliseconds and leaves out reading the rows, so a loop of quick statements looks free.
    private const int LoopRuns = 20;
    private const double UnloggedMsPerRun = 1;

    private LogEntry? _latest;

    public long Number => number;
    public RequestStarted? Started { get; set; }
    public bool IsLogin { get; set; }
    public int AtOnce { get; set; } = 1;
    public bool IsEntangled { get; set; }

    /// <summary>Its work is known to be its own only by when it ran.</summary>
    public bool IsByTime { get; init; }
    public OpenCalls Calls { get; } = new();
    public List<Work> Work { get; } = [];
    public List<Gap> Gaps { get; } = [];

    /// <summary>Takes an entry that is known to be its own.</summary>
    public void See(LogEntry entry, LogEvent? happened, Work? work = null)
    {
        if (_latest is { Time: { } before } && entry.Time is { } now && happened is not CallEnded)
        {
            var ms = (now.At - before.At).TotalMilliseconds;
            var isUnexplained = ms - (work?.Ms ?? 0) >= LeastGapMs + now.ResolutionMs;
            if (isUnexplained && Gaps.Count < MostGaps)
                Gaps.Add(new(ms, _latest.Line, _latest.Category, entry.Line, entry.Category, IsInRequest: true));
        }

        _latest = entry;
        if (work is not null)
            Add(work);
    }

    /// <summary>An entry may have been its own, so the time up to its next one is no silence.</summary>
    public void LoseTrack() => _latest = null;

    public void Add(Work work)
    {
        var alike = Work.FindIndex(work.IsSameAs);
        if (alike >= 0)
            Work[alike] = Work[alike].Plus(work);
        else if (Work.Count < MostWork)
            Work.Add(work);
    }

    public List<Span> Parts(double requestMs)
    {
        var leftMs = requestMs - Work.Sum(work => work.Ms);
        double Take(double ms)
        {
            var taken = Math.Clamp(ms, 0, Math.Max(0, leftMs));
            leftMs -= taken;
            return taken;
        }

        // The lines give the order of the parts, and nothing needs more than that.
        List<Span> parts = [];
        foreach (var gap in Gaps)
        {
            var place = gap is { FromCategory: { } from, ToCategory: { } to } ? $"between {from} and {to}" : "between two lines";
            parts.Add(new(SpanKind.Framework, gap.FromLine, Take(gap.Ms), place) { ShownAt = $"lines {gap.FromLine} and {gap.ToLine}" });
        }

        foreach (var work in Work)
        {
            var isLoop = work is { Sql: not null, Runs: >= LoopRuns } && work.Ms < work.Runs * UnloggedMsPerRun;
            var whole = isLoop ? work with { Ms = work.Ms + Take(work.Runs * UnloggedMsPerRun) } : work;
            parts.Add(whole.ToSpan(work.Line) with { Basis = isLoop || IsByTime ? Basis.Estimated : Basis.Measured });
        }

        var firstLine = parts.Select(part => part.StartMs).DefaultIfEmpty().Min();
        return [.. parts.Select(part => part with { StartMs = part.StartMs - firstLine })];
    }
}
