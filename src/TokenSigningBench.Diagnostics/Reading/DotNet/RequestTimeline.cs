using Microsoft.Diagnostics.Tracing.Etlx;
using TokenSigningBench.Client;
using TokenSigningBench.Diagnostics.Model;

namespace TokenSigningBench.Diagnostics.Reading.DotNet;

/// <summary>
/// The events of one request. Stacks stay numbers for now, because the runtime names its methods only when a session
/// ends.
/// </summary>
internal sealed class RequestTimeline(string method, string path, double startMs)
{
    public string Method => method;

    public string Path => path;

    public double StartMs => startMs;

    public double EndMs { get; set; } = double.PositiveInfinity;

    /// <summary>The watch ended first.</summary>
    public bool IsUnfinished { get; set; }

    public int? Status { get; set; }

    public RequestTag? Tag { get; set; }

    /// <summary>An exception reached the server.</summary>
    public bool HasThrown { get; set; }

    /// <summary>Raw: the type and the message of the latest that was thrown in it, caught or not.</summary>
    public string? LatestException { get; set; }

    /// <summary>What the application logged while it worked on it.</summary>
    public List<Message> Messages { get; } = [];

    /// <summary>How often it has gone on after an await.</summary>
    public int Resumptions { get; set; }

    public Interval? LatestThrows { get; set; }

    public List<Interval> Intervals { get; } = [];
}

/// <summary>A stretch of time in which something was true of a request. Several can be true at once.</summary>
internal sealed class Interval(IntervalKind kind, double startMs, double endMs = double.PositiveInfinity)
{
    public IntervalKind Kind => kind;

    public double StartMs => startMs;

    /// <summary>Infinite until its end is seen.</summary>
    public double EndMs { get; set; } = endMs;

    public CallStackIndex Stack { get; init; } = CallStackIndex.Invalid;

    /// <summary>For an await: the stack that made it ready to go on.</summary>
    public CallStackIndex Waker { get; set; } = CallStackIndex.Invalid;

    /// <summary>For an await: the request's resumptions before it.</summary>
    public int Resumptions { get; init; }

    /// <summary>For a sample: the thread was in managed code, which each sample stops.</summary>
    public bool IsManaged { get; init; }

    public Subject? Subject { get; init; }

    /// <summary>For a held thread: which.</summary>
    public int Thread { get; init; }

    /// <summary>For exceptions: how many were thrown in it.</summary>
    public int Runs { get; set; } = 1;

    public bool Covers(double ms) => StartMs <= ms && ms < EndMs;
}

/// <summary>A statement or a called address, as <see cref="Span"/> has it.</summary>
internal sealed record Subject(string Target, string? Shape = null);

internal enum IntervalKind
{
    /// <summary>A thread had the request, and was seen in this stack.</summary>
    OnThread,

    /// <summary>A thread had the request, in a process that is sampled only in bursts.</summary>
    Held,
    Awaiting,
    InPoolQueue,
    Contending,
    Querying,
    Calling,

    /// <summary>Exceptions followed each other closely.</summary>
    Throwing,
    Collecting,
    Standstill,
}

/// <summary>When and where an event was raised.</summary>
/// <param name="Activity">The id that flows with a request; empty outside one.</param>
internal readonly record struct EventOrigin(double Ms, int Thread, Guid Activity);
