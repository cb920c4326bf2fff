using TokenSigningBench.Crypto.Servers;
using TokenSigningBench.Crypto.Signing;
using TokenSigningBench.Diagnostics.Model;

namespace TokenSigningBench.Diagnostics.Counting;

/// <summary>
/// All that was counted in one kind of evidence. Different kinds may show the same logins, so they are never added up.
/// </summary>
/// <param name="Sources">The files, or the process, as a report names them.</param>
public sealed record Evidence(EvidenceKind Kind, IReadOnlyList<string> Sources)
{
    /// <summary>Every request to a step is in exactly one.</summary>
    public IReadOnlyList<Batch> Batches { get; init; } = [];

    /// <summary>A sample of them, with what they did.</summary>
    public IReadOnlyList<Example> Examples { get; init; } = [];

    /// <summary>Whole logins, which are known only where we made them.</summary>
    public IReadOnlyList<Batch> OurLogins { get; init; } = [];

    /// <summary>The times between a sign-in's redirect and the callback that came next.</summary>
    public IReadOnlyList<Batch> RedirectWaits { get; init; } = [];

    /// <summary>The returns to a callback that were rounds of a loop of redirects.</summary>
    public IReadOnlyList<Batch> Rounds { get; init; } = [];

    /// <summary>The routes that are posted to, and are no step that we know.</summary>
    public IReadOnlyList<OtherRoute> OtherRoutes { get; init; } = [];

    public long OtherRequests { get; init; }

    public long LostRequests { get; init; }

    public long LostEvents { get; init; }

    public long LostLines { get; init; }

    /// <summary>How many sign-ins the server's own metrics say that it refused.</summary>
    public long Refusals { get; init; }

    public IReadOnlyList<Caveat> Caveats { get; init; } = [];

    /// <summary>The kinds of span that it would show if they were there.</summary>
    public IReadOnlyList<SpanKind> Sees { get; init; } = [];

    public IReadOnlyList<Sighting> Sightings { get; init; } = [];

    /// <summary>The longest silences of a log, longest first.</summary>
    public IReadOnlyList<Gap> Gaps { get; init; } = [];

    public LogTraits Traits { get; init; }

    /// <summary>What each request includes, where its client timed it.</summary>
    public double RoundTripMs { get; init; }

    /// <summary>Null unless the evidence shows which it is.</summary>
    public ServerProfile? Server { get; init; }

    public TracedKey? Key { get; init; }

    public TracedPool? Pool { get; init; }
}

public enum EvidenceKind
{
    Url,
    Watch,
    Log,
    AccessLog,
    Spans,
    Har,
    Threads,
}

/// <summary>Who wrote a log and what it has, which tells what more to ask for.</summary>
[Flags]
public enum LogTraits
{
    None = 0,
    DotNet = 1,
    Serilog = 2,
    OtherLogger = 4,
    Requests = 8,
    Queries = 16,
    Calls = 32,
}

/// <param name="Slow">How many took longer than a password may.</param>
public sealed record OtherRoute(string Endpoint, long Requests, double MeanMs, double MaxMs, long Slow, long Faults);

/// <summary>Work that the evidence shows, and ties to no request.</summary>
/// <param name="Span">For threads, its runs are their number.</param>
public sealed record Sighting(SightingKind Kind, Span Span)
{
    /// <summary>It shows where the process stands, so it counts whatever its time is.</summary>
    public bool IsOfThreads =>
        Kind is SightingKind.Threads or SightingKind.HeldThreads or SightingKind.UnderWay or SightingKind.Frozen;

    public static Sighting UnderWay(int clients, double ms) =>
        new(SightingKind.UnderWay, new(SpanKind.Framework, ms) { Runs = clients, Basis = Basis.Suspected });
}

public enum SightingKind
{
    LooseWork,
    Connecting,
    KeyAlone,

    /// <summary>Threads of a dump, which stand in one place.</summary>
    Threads,

    /// <summary>The same for threads that were at their work before a watch began, and stayed at it.</summary>
    HeldThreads,

    /// <summary>Clients that have waited since before a watch began, and whose requests hold no thread.</summary>
    UnderWay,
    Frozen,
}

/// <param name="LoginMs">What a login's private-key operations take with it, by a timing on this machine.</param>
/// <param name="UsualShare">The share of that time which the recommended key would take.</param>
/// <param name="IsOtherLibrary">
/// The server has another crypto library than this machine, so the timing is not its own.
/// </param>
public sealed record TracedKey(KeySpec Spec, double LoginMs, double UsualShare, bool IsOtherLibrary);

/// <summary>The database's connections, as all of the server's work uses them.</summary>
/// <param name="Size">The most that its pool may hold, if the driver tells.</param>
/// <param name="BusiestStatement">The one that ran for longest in all, if that is much of the time.</param>
public sealed record TracedPool(int? Size, string? BusiestStatement);
