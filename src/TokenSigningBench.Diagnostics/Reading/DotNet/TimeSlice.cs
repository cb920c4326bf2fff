using TokenSigningBench.Diagnostics.Model;
using TokenSigningBench.Diagnostics.Reading.Stacks;

namespace TokenSigningBench.Diagnostics.Reading.DotNet;

/// <summary>All that was true of a request at one moment, and the one thing that the moment is charged to.</summary>
internal sealed class TimeSlice
{
    // What it takes to wake a thread and go on after a pause.
    private const double ResumeMs = 3;

    private readonly IReadOnlyList<Interval> _intervals;
    private readonly StackFacts? _running;
    private readonly StackFacts? _top;
    private readonly Interval? _innermostAwait;
    private readonly StackFacts? _waker;
    private readonly Frame? _library;
    private readonly Marks _marks;
    private readonly string? _caller;

    public TimeSlice(IReadOnlyList<Interval> intervals, StackReader stacks)
    {
        _intervals = intervals;

        // Callers await their callee's task, so the await that ends first is the innermost. Of those that
        // have not ended, it is the first to begin since the request last went on. Together they are the async stack.
        var awaits = intervals
            .Where(interval => interval.Kind == IntervalKind.Awaiting)
            .OrderBy(interval => (interval.EndMs, -interval.Resumptions, interval.StartMs))
            .ToList();
        var threads = intervals
            .Where(interval => interval.Kind == IntervalKind.OnThread)
            .Select(interval => stacks[interval.Stack])
            .OrderBy(facts => facts.Has(Marks.Blocked | Marks.Lock))
            .ToList();
        var reported = intervals.Where(interval =>
            interval.Kind
                is IntervalKind.Querying
                    or IntervalKind.Calling
                    or IntervalKind.Contending
                    or IntervalKind.Throwing
        );
        List<StackFacts> inward = [.. threads, .. awaits.Concat(reported).Select(interval => stacks[interval.Stack])];

        _top = threads.FirstOrDefault();
        _running = _top?.Has(Marks.Blocked | Marks.Lock) == false ? _top : null;
        _innermostAwait = awaits.FirstOrDefault();
        _marks = inward.Aggregate(Marks.None, (marks, facts) => marks | facts.Marks);

        // The application's middleware awaits every request, and is the cause of none of what happens behind it.
        _caller = inward.Find(facts => facts.OwnMethod is not null || facts.Has(Marks.Pipeline))?.OwnMethod;
        HostMethod = inward.Select(facts => facts.HostMethod).FirstOrDefault(name => name is not null);

        // A client that hands back a bare task leaves no frame on the waiting stack, and shows on the one that ends the
        // wait.
        _waker = _innermostAwait is not null && _top is null ? stacks.Waker(_innermostAwait.Waker) : null;
        var ender =
            _waker?.Library?.Work is { Kind: SpanKind.OutgoingCall or SpanKind.RateLimit }
            && !Has(Marks.Database | Marks.Http)
                ? _waker
                : null;
        _library = threads
            .Concat(awaits.Select(interval => stacks[interval.Stack]))
            .Append(ender)
            .Select(facts => facts?.Library)
            .MinBy(frame => frame?.Work?.Rank ?? int.MaxValue);
    }

    /// <summary>What a thread is at, by its stack alone.</summary>
    public static Charge Of(IEnumerable<Frame> stack, bool checksPassword) =>
        new TimeSlice([new(IntervalKind.OnThread, 0)], new(_ => stack)).Charge(
            checksPassword,
            new(SpanKind.Queued),
            null
        );

    /// <summary>
    /// The request would go faster with more of a core: on its own thread, on our hasher's, or in the pool's queue.
    /// </summary>
    public bool NeedsCpu => _running is not null || Has(Marks.HashPool) || Find(IntervalKind.InPoolQueue) is not null;

    public bool RunsManagedCode => _running is not null && Find(IntervalKind.OnThread)?.IsManaged == true;

    private string? HostMethod { get; }

    public Charge Charge(bool checksPassword, Charge backlog, string? collector)
    {
        // A pause delays a wait for a thread or a lock. It delays a wait for something else only if that would have
        // ended in it.
        var isWaiting = _running is null && (_top is not null || _innermostAwait is not null);
        var isHeldHere = !isWaiting || _top?.Has(Marks.Lock) == true || Find(IntervalKind.InPoolQueue) is not null;
        bool Delays(Interval? pause) =>
            pause is not null && (isHeldHere || _innermostAwait?.EndMs < pause.EndMs + ResumeMs);
        if (Find(IntervalKind.Standstill) is not null)
            return new(SpanKind.Standstill);
        if (Delays(Find(IntervalKind.Collecting)))
            return new(SpanKind.Gc, collector);
        if (_running is null && Find(IntervalKind.InPoolQueue) is not null)
            return backlog;
        if (_library?.Work is { } work && (isWaiting || work.Computes))
            return ChargeLibrary(_library, work);
        if (Find(IntervalKind.Throwing) is { } throwing)
            return new(SpanKind.Throwing, _caller ?? HostMethod, throwing);

        var isCalling = Has(Marks.Http) || Find(IntervalKind.Calling) is not null;
        if (Find(IntervalKind.Querying) is not null || (Has(Marks.Database) && !isCalling))
        {
            return new(
                SpanKind.Query,
                _caller ?? HostMethod,
                Find(IntervalKind.Querying),
                Reporter: Has(Marks.Reporting) ? IntervalKind.Querying : null
            )
            {
                Party = Has(Marks.Sqlite) ? Party.Sqlite : null,
            };
        }
        if (
            Find(IntervalKind.Contending) is not null
            || _top?.Has(Marks.Lock) == true
            || _waker?.Has(Marks.Release) == true
        )
        {
            return new(SpanKind.Lock, _caller ?? HostMethod);
        }
        if (isWaiting || isCalling)
            return ChargeWait();

        return _running is null
            ? new(SpanKind.Framework)
            : new(KindOfWork(_running, checksPassword), _caller ?? HostMethod);
    }

    private Charge ChargeLibrary(Frame frame, LibraryWork work)
    {
        var isToDatabase = work.Kind == SpanKind.Network && Has(Marks.Database) && !Has(Marks.Http);
        IntervalKind? reporter = work switch
        {
            { Kind: SpanKind.Throwing } => IntervalKind.Throwing,
            { Kind: SpanKind.Network } or { Party: Party.Http } when !isToDatabase => IntervalKind.Calling,
            _ => null,
        };
        var isLogging = work.Kind == SpanKind.Logging;
        var caller = _caller ?? (isLogging ? HostMethod : null);
        var isSink = isLogging && !frame.ShortName.StartsWith("Logger", StringComparison.Ordinal);
        return new(
            work.Kind,
            caller,
            reporter is { } kind ? Find(kind) : null,
            Blocks: _top?.Has(Marks.Blocked) == true,
            reporter
        )
        {
            Target = isSink || (caller is null && work.Party is null) ? frame.ShortName : null,
            Party = isToDatabase && work.Party != Party.Dns ? Party.Database : work.Party,
            Holder = work.Kind == SpanKind.ConnectionWait ? _waker?.OwnMethod : null,
        };
    }

    private Charge ChargeWait()
    {
        if (Has(Marks.HashPool))
        {
            return new(
                Has(Marks.SecretCheck) ? SpanKind.ClientSecretHash : SpanKind.PasswordHash,
                _caller ?? HostMethod
            );
        }

        var call = Find(IntervalKind.Calling);
        var isSigner =
            Has(Marks.Signing)
            || (Has(Marks.TokenCreation) && !Has(Marks.GrantStore))
            || Spans.IsSigner(call?.Subject?.Target);
        var kind = isSigner ? SpanKind.RemoteSigner : SpanKind.OutgoingCall;
        if (Has(Marks.KeyStore | Marks.KeyLoading))
            kind = SpanKind.KeyLoading;

        // With none of the application's code waiting, it is the server reading the request or writing the reply.
        if (kind == SpanKind.OutgoingCall && _caller is null && call is null && !Has(Marks.Http | Marks.Remote))
            return new(SpanKind.Framework, HostMethod);

        return new(
            kind,
            _caller ?? HostMethod,
            call,
            Blocks: _top?.Has(Marks.Blocked) == true,
            Reporter: Has(Marks.Http) ? IntervalKind.Calling : null
        )
        {
            Party = call is not null || Has(Marks.Http) ? Party.Http : null,
        };
    }

    private SpanKind KindOfWork(StackFacts running, bool checksPassword)
    {
        // Opening a PFX derives a key from its password, so this comes before the hashes.
        if (running.Has(Marks.KeyLoading))
            return SpanKind.KeyLoading;
        if (running.Has(Marks.Signing))
            return SpanKind.Signing;
        if (Has(Marks.SecretCheck) && (running.Has(Marks.Hash) || running.IsOwnWork))
            return SpanKind.ClientSecretHash;
        if (Has(Marks.PasswordCheck) || ((checksPassword || Has(Marks.PasswordGrant)) && running.Has(Marks.Hash)))
            return SpanKind.PasswordHash;

        return running.IsOwnWork ? SpanKind.OwnCode : SpanKind.Framework;
    }

    private bool Has(Marks any) => (_marks & any) != 0;

    private Interval? Find(IntervalKind kind) => _intervals.FirstOrDefault(interval => interval.Kind == kind);
}

/// <param name="Reported">The statement or call that a library reported for this moment.</param>
/// <param name="Reporter">What the library on the stack reports, if it reports anything.</param>
internal sealed record Charge(
    SpanKind Kind,
    string? Caller = null,
    Interval? Reported = null,
    bool Blocks = false,
    IntervalKind? Reporter = null
)
{
    /// <summary>What it is with, if no library reports that.</summary>
    public string? Target { get; init; }

    public Party? Party { get; init; }

    public string? Holder { get; init; }
}
