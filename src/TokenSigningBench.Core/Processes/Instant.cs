using TokenSigningBench.Core.Traces;

namespace TokenSigningBench.Core.Processes;

/// <summary>All that was true of a request at one moment, and the one thing that the moment is charged to.</summary>
internal sealed class Instant
{
    // What it takes to wake a thread and go on after a pause.
    private const double ResumeMs = 3;

    private static readonly Doing Connecting = new(DoingKind.Calling, 0, 0) { Subject = new("a connection to the database") };

    private readonly IReadOnlyList<Doing> _doings;
    private readonly StackFacts? _running;
    private readonly StackFacts? _top;
    private readonly Doing? _innermostAwait;
    private readonly Marks _marks;
    private readonly string? _caller;

    public Instant(IReadOnlyList<Doing> doings, StackReader stacks)
    {
        _doings = doings;

        // Callers await their callee's task, so the await that ends first is the innermost. Together they are the async stack.
        var awaits = doings.Where(doing => doing.Kind == DoingKind.Awaiting).OrderBy(doing => doing.EndMs).ToList();
        var threads = doings
            .Where(doing => doing.Kind == DoingKind.OnThread)
            .Select(doing => stacks[doing.Stack])
            .OrderBy(facts => facts.Has(Marks.Blocked | Marks.Lock))
            .ToList();
        var reported = doings.Where(doing => doing.Kind is DoingKind.Querying or DoingKind.Calling or DoingKind.Contending);
        List<StackFacts> inward = [.. threads, .. awaits.Concat(reported).Select(doing => stacks[doing.Stack])];

        _top = threads.FirstOrDefault();
        _running = _top?.Has(Marks.Blocked | Marks.Lock) == false ? _top : null;
        _innermostAwait = awaits.FirstOrDefault();
        _marks = inward.Aggregate(Marks.None, (marks, facts) => marks | facts.Marks);

        // The application's middleware awaits every request, and is the cause of none of what happens behind it.
        _caller = inward.Find(facts => facts.OwnMethod is not null || facts.Has(Marks.Pipeline))?.OwnMethod;
        HostMethod = inward.Select(facts => facts.HostMethod).FirstOrDefault(name => name is not null);
        IsAwaitingLock = _innermostAwait is not null && _top is null && stacks.Releases(_innermostAwait.Waker);
    }

    private string? HostMethod { get; }
    private bool IsAwaitingLock { get; }

    public Charge Charge(bool postsForm, Charge backlog, string? collector)
    {
        // A pause delays a wait for a thread or a lock. It delays a wait for something else only if that would have ended in it.
        var isWaiting = _running is null && (_top is not null || _innermostAwait is not null);
        var isHeldHere = !isWaiting || _top?.Has(Marks.Lock) == true || Find(DoingKind.InPoolQueue) is not null;
        bool Delays(Doing? pause) => pause is not null && (isHeldHere || _innermostAwait?.EndMs < pause.EndMs + ResumeMs);
        if (Delays(Find(DoingKind.Throttled)))
            return new(SpanKind.Throttled);
        if (Delays(Find(DoingKind.Collecting)))
            return new(SpanKind.Gc, collector);
        if (_running is null && Find(DoingKind.InPoolQueue) is not null)
            return backlog;
        if (isWaiting && Has(Marks.Connecting))
            return new(SpanKind.OutgoingCall, _caller ?? HostMethod, Connecting, Blocks: _top is not null);

        var isCalling = Has(Marks.Http) || Find(DoingKind.Calling) is not null;
        if (Find(DoingKind.Querying) is not null || (Has(Marks.Database) && !isCalling))
        {
            return new(
                SpanKind.Query,
                _caller ?? HostMethod,
                Find(DoingKind.Querying),
                Reporter: Has(Marks.Reporting) ? DoingKind.Querying : null
            );
        }
        if (Find(DoingKind.Contending) is not null || _top?.Has(Marks.Lock) == true || IsAwaitingLock)
            return new(SpanKind.Lock, _caller ?? HostMethod);
        if (isWaiting || isCalling)
            return ChargeWait();

        return _running is null ? new(SpanKind.Framework) : new(KindOfWork(_running, postsForm), _caller ?? HostMethod);
    }

    private Charge ChargeWait()
    {
        if (Has(Marks.HashPool))
            return new(Has(Marks.SecretCheck) ? SpanKind.ClientSecretHash : SpanKind.PasswordHash, _caller ?? HostMethod);

        var call = Find(DoingKind.Calling);
        var isSigner = Has(Marks.Signing) || (Has(Marks.TokenCreation) && !Has(Marks.GrantStore)) || Spans.IsSigner(call?.Subject?.Target);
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
            Reporter: Has(Marks.Http) ? DoingKind.Calling : null
        );
    }

    private SpanKind KindOfWork(StackFacts running, bool postsForm)
    {
        // Opening a PFX derives a key from its password, so this comes before the hashes.
        if (running.Has(Marks.KeyLoading))
            return SpanKind.KeyLoading;
        if (running.Has(Marks.Signing))
            return SpanKind.Signing;
        if (Has(Marks.SecretCheck) && (running.Has(Marks.Hash) || running.IsOwnWork))
            return SpanKind.ClientSecretHash;
        if (Has(Marks.PasswordCheck) || ((postsForm || Has(Marks.PasswordGrant)) && running.Has(Marks.Hash)))
            return SpanKind.PasswordHash;

        return running.IsOwnWork ? SpanKind.OwnCode : SpanKind.Framework;
    }

    private bool Has(Marks any) => (_marks & any) != 0;

    private Doing? Find(DoingKind kind) => _doings.FirstOrDefault(doing => doing.Kind == kind);
}

/// <param name="Reported">The statement or call that a library reported for this moment.</param>
/// <param name="Reporter">What the library on the stack reports, if it reports anything.</param>
internal sealed record Charge(
    SpanKind Kind,
    string? Caller = null,
    Doing? Reported = null,
    bool Blocks = false,
    DoingKind? Reporter = null
);
