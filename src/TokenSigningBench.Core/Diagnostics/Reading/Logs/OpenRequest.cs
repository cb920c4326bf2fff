using TokenSigningBench.Core.Diagnostics.Model;
using TokenSigningBench.Core.Diagnostics.Privacy;

namespace TokenSigningBench.Core.Diagnostics.Reading.Logs;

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

    // The silence before an exception is the wait that it ends.
    private readonly List<Span> _failedWaits = [];
    private LogEntry? _latest;
    private Work? _begun;
    private Work? _unended;

    public long Number => number;
    public RequestStarted? Started { get; set; }

    /// <summary>By the log's clock.</summary>
    public LogTime? StartedAt { get; set; }

    public OpenCalls Calls { get; } = new();
    public List<Work> Work { get; } = [];
    public List<Gap> Gaps { get; } = [];

    /// <summary>Takes an entry that is known to be its own.</summary>
    public void See(LogEntry entry, Work? work = null)
    {
        var ms = (entry.Time?.At - _latest?.Time?.At)?.TotalMilliseconds ?? 0;
        var isUnexplained = entry.Event is not CallEnded && ms - (work?.Ms ?? 0) >= LeastGapMs + entry.Time?.ResolutionMs;
        if (isUnexplained && _begun is not null)
            _unended = _begun with { Ms = ms };
        else if (isUnexplained && entry.Exception?.Span is { } wait && _failedWaits.Count < MostGaps)
            _failedWaits.Add(wait with { StartMs = entry.Line, Ms = wait.Ms > 0 ? Math.Min(ms, wait.Ms) : ms, Basis = Basis.Estimated });
        else if (isUnexplained && _latest is not null && Gaps.Count < MostGaps)
            Gaps.Add(new(ms, _latest.Line, _latest.Category, entry.Line, entry.Category, IsInRequest: true));

        // A call that fails or hangs has a first line and no last, so the silence after that line is its time.
        _latest = entry;
        _begun = entry.Event switch
        {
            CallStarted call => new(null, Spans.Target(call.Url), 0, entry.Line, null),
            QueryStarted query => new(query.Sql, null, 0, entry.Line, null),
            _ => null,
        };
        if (work is null)
            return;

        _unended = _unended?.IsSameAs(work) == true ? null : _unended;
        Add(work);
    }

    /// <summary>An entry may have been its own, so the time up to its next one is no silence.</summary>
    public void LoseTrack() => _latest = null;

    /// <summary>What may have been any of several requests' counts once, as each of them may have done it.</summary>
    public void Add(Work work)
    {
        var alike = Work.FindIndex(work.IsSameAs);

        // A loop may write its values into the statement. Comparing shapes is slow, so it waits until there is no room.
        if (alike < 0 && Work.Count == MostWork && work.Sql is { } sql && Redaction.SqlShape(sql) is var shape)
            alike = Work.FindLastIndex(each => each.Sql is not null && Redaction.SqlShape(each.Sql) == shape);
        if (alike < 0 && Work.Count < MostWork)
            Work.Add(work);
        else if (alike >= 0 && work.Basis != Basis.Suspected)
            Work[alike] = Work[alike].Plus(work);
    }

    public List<Span> Parts(double requestMs, bool isRunning)
    {
        List<Work> done =
        [
            .. Work.Append(_unended).OfType<Work>().Where(work => work.Basis != Basis.Suspected || work.Ms <= requestMs + 1),
        ];
        var leftMs = requestMs - done.Sum(work => work.Ms);
        double Take(double ms)
        {
            var taken = Math.Clamp(ms, 0, Math.Max(0, leftMs));
            leftMs -= taken;
            return taken;
        }

        // The lines give the order of the parts, and nothing needs more than that.
        List<Span> parts = [.. _failedWaits.Select(wait => wait with { Ms = Take(wait.Ms) })];
        foreach (var gap in Gaps)
        {
            var place = gap is { FromCategory: { } from, ToCategory: { } to } ? $"between {from} and {to}" : "between two lines";
            parts.Add(new(SpanKind.Framework, gap.FromLine, Take(gap.Ms), place) { ShownAt = $"lines {gap.FromLine} and {gap.ToLine}" });
        }

        foreach (var work in done)
        {
            var isLoop = work is { Sql: not null, Runs: >= LoopRuns } && work.Ms < work.Runs * UnloggedMsPerRun;
            var whole = isLoop ? work with { Ms = work.Ms + Take(work.Runs * UnloggedMsPerRun) } : work;
            parts.Add(
                whole.ToSpan(work.Line) with
                {
                    Basis = isLoop ? Basis.Estimated : work.Basis,
                    IsUnfinished = isRunning && work == _unended,
                }
            );
        }

        var firstLine = parts.Select(part => part.StartMs).DefaultIfEmpty().Min();
        return [.. parts.Select(part => part with { StartMs = part.StartMs - firstLine })];
    }
}
