using System.Buffers;
using TokenSigningBench.Diagnostics.Model;
using TokenSigningBench.Diagnostics.Privacy;

namespace TokenSigningBench.Diagnostics.Reading.Logs;

/// <summary>What a log has shown of one request that has not ended.</summary>
/// <param name="number">How many of its writer's requests had ended when it was first seen.</param>
internal sealed class OpenRequest(long number)
{
    private const int MostWork = 100;
    private const int MostGaps = 5;

    // Shorter gaps are a request's ordinary work.
    private const double LeastGapMs = 100;

    private const int MostMessages = 20;

    // What ASP.NET Core, IdentityServer and Keycloak say when an exception ends a request.
    private static readonly SearchValues<string> Unhandled = SearchValues.Create(
        ["nhandled exception", "Uncaught server error"],
        StringComparison.Ordinal
    );

    private OpenCalls? _calls;
    private LogEntry? _latest;
    private Work? _begun;
    private Work? _unended;

    public long Number => number;
    public RequestStarted? Started { get; set; }

    /// <summary>By the log's clock.</summary>
    public LogTime? StartedAt { get; set; }

    /// <inheritdoc cref="Request.UnderWay"/>
    public int? UnderWay { get; set; }

    public OpenCalls Calls => _calls ??= new();

    public string? Grant { get; private set; }

    public bool HasThrown { get; private set; }

    public List<Message> Messages { get; } = [];
    public List<Work> Work { get; } = [];
    public List<Gap> Gaps { get; } = [];

    /// <summary>Takes an entry that is known to be its own.</summary>
    public void See(LogEntry entry, Work? work = null)
    {
        Hear(entry);
        var ms = (entry.Time?.At - _latest?.Time?.At)?.TotalMilliseconds ?? 0;
        var isUnexplained =
            entry.Event is not CallEnded && ms - (work?.Ms ?? 0) >= LeastGapMs + entry.Time?.ResolutionMs;
        if (isUnexplained && _begun is not null)
            _unended = _begun with { Ms = ms };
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

    /// <summary>Takes what an entry says, and not its time.</summary>
    public void Hear(LogEntry entry)
    {
        Grant ??= entry.Event is null ? MessageReader.GrantIn(entry.Text) : null;
        if (entry.Message is not { } message || Messages.Count == MostMessages)
            return;

        Messages.Add(message);
        HasThrown |= message.Telling != Telling.Routine && entry.Text.AsSpan().ContainsAny(Unhandled);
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

    public IEnumerable<Span> Parts(double requestMs, string file)
    {
        var done = Work.FindAll(work => work.Basis != Basis.Suspected || work.Ms <= requestMs + 1)
            .ConvertAll(work => work.ToSpan(file));
        if (_unended is not null)
            done.Add(_unended.ToSpan(file) with { IsUnfinished = true });

        var leftMs = requestMs - done.Sum(span => span.Ms);
        foreach (var gap in Gaps.Where(_ => leftMs > 0))
        {
            done.Add(new(SpanKind.Framework, Math.Min(gap.Ms, leftMs)) { Gap = gap });
            leftMs -= gap.Ms;
        }

        return done;
    }
}
