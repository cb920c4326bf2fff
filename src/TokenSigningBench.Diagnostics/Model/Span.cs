namespace TokenSigningBench.Diagnostics.Model;

/// <summary>The time that a request spent on one thing.</summary>
/// <param name="Target">The statement, or the host and path called.</param>
/// <param name="Caller">The application's own method nearest to the cost, or failing that a library's.</param>
public sealed record Span(SpanKind Kind, double Ms, string? Target = null, string? Caller = null)
{
    /// <summary>Equal for runs of the same statement, and never printed.</summary>
    public string? Shape { get; init; }

    /// <summary>How many runs of the same thing its time is the sum of.</summary>
    public int Runs { get; init; } = 1;

    public Party? Party { get; init; }

    /// <summary>For a wait for a connection: the application's method that gave one back at last.</summary>
    public string? Holder { get; init; }

    /// <summary>
    /// How long this work also waited for a core. That time is another span's, and would go with the work.
    /// </summary>
    public double CoreWaitMs { get; init; }

    /// <summary>A thread was held for the wait.</summary>
    public bool Blocks { get; init; }

    /// <summary>It had not ended when its request or the evidence did.</summary>
    public bool IsUnfinished { get; init; }

    public Basis Basis { get; init; }

    public Location? ShownAt { get; init; }

    /// <summary>For time of which a log shows only the lines before and after.</summary>
    public Gap? Gap { get; init; }
}

public sealed record Location(string File, long Line);

/// <summary>The time between two lines of a log.</summary>
/// <param name="FromCategory">Null where the log shows none.</param>
/// <param name="IsInRequest">Both lines are known to be one request's. Otherwise the server may have been idle.</param>
public sealed record Gap(
    double Ms,
    long FromLine,
    string? FromCategory,
    long ToLine,
    string? ToCategory,
    bool IsInRequest
);

public enum Basis
{
    Measured,

    /// <summary>Timed on this machine, or found by difference.</summary>
    Estimated,
    Suspected,
}

/// <summary>Whom a span waited for, or which step of connecting it is.</summary>
public enum Party
{
    Dns,
    Tls,
    Connecting,
    Database,
    Sqlite,
    Http,
    Redis,
    Directory,
    Mail,
    File,
    ChildProcess,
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

    /// <summary>What a client timed, beyond what the server did.</summary>
    Outside,

    /// <summary>The authorize that some servers run within the request that checks the password.</summary>
    Authorizing,

    /// <summary>The round trip, in a request that was timed by its client. It is no fault of the server's.</summary>
    RoundTrip,

    /// <summary>What our own watching cost.</summary>
    Watching,
}
