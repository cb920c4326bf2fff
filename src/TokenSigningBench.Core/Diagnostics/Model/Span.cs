namespace TokenSigningBench.Core.Diagnostics.Model;

/// <summary>The time that a request spent on one thing.</summary>
/// <param name="StartMs">When it first did so, from the start of the request.</param>
/// <param name="Target">The statement, or the host and path called.</param>
/// <param name="Caller">The application's own method nearest to the cost, or failing that a library's.</param>
public sealed record Span(SpanKind Kind, double StartMs, double Ms, string? Target = null, string? Caller = null)
{
    /// <summary>Equal for runs of the same statement, and never printed.</summary>
    public string? Shape { get; init; }

    /// <summary>How many runs of the same thing its time is the sum of.</summary>
    public int Runs { get; init; } = 1;

    /// <summary>One of <see cref="Details"/>: which step of connecting, or which kind of service.</summary>
    public string? Detail { get; init; }

    /// <summary>For a wait for a connection: the application's method that gave one back at last.</summary>
    public string? Holder { get; init; }

    /// <summary>A thread was held for the wait.</summary>
    public bool Blocks { get; init; }

    /// <summary>The request was still in it when the evidence ended.</summary>
    public bool IsUnfinished { get; init; }

    /// <summary>An exception ended it, so it is at fault even where its time is not known.</summary>
    public bool HasFailed { get; init; }

    public Basis Basis { get; init; }

    /// <summary>Where the evidence shows it: "line 12".</summary>
    public string? ShownAt { get; init; }
}

public enum Basis
{
    Measured,

    /// <summary>Timed on this machine, or found by difference.</summary>
    Estimated,
    Suspected,
}

public enum SpanKind
{
    /// <summary>The server's and ASP.NET Core's own work, and whatever nothing else accounts for.</summary>
    Framework,
    Signing,
    KeyLoading,
    RemoteSigner,
    PasswordHash,
    ClientSecretHash,

    /// <summary>A statement, with reading its rows.</summary>
    Query,
    OutgoingCall,

    /// <summary>Waiting for a pool to hand out a connection.</summary>
    ConnectionWait,

    /// <summary>DNS, connecting or TLS.</summary>
    Network,
    Logging,
    Throwing,
    RateLimit,
    OwnCode,
    Lock,
    Gc,
    Throttled,

    /// <summary>Ready to go on, while the pool's threads were blocked.</summary>
    Starved,

    /// <summary>Ready to go on, while the pool's threads were computing.</summary>
    Queued,

    /// <summary>Ready to compute, while other processes had the cores.</summary>
    BusyHost,

    /// <summary>No thread of the process ran at all.</summary>
    Standstill,

    /// <summary>What a client timed, beyond what the watched process did.</summary>
    Outside,

    /// <summary>The round trip, in a request that was timed by its client. It is no fault of the server's.</summary>
    RoundTrip,

    /// <summary>What our own watching cost. It is taken out of the request.</summary>
    Watching,
}
