using Microsoft.Diagnostics.Tracing.Etlx;
using TokenSigningBench.Core.Text;
using TokenSigningBench.Core.Traces;

namespace TokenSigningBench.Core.Processes;

/// <summary>
/// The events of one request. Stacks stay numbers for now, because the runtime names its methods only when a session ends.
/// </summary>
internal sealed class RecordedRequest(string method, string path, double startMs)
{
    public string Endpoint { get; } = $"{Format.Shorten(method)} {Redaction.Path(path)}";
    public double StartMs => startMs;
    public double EndMs { get; set; }
    public int? Status { get; set; }
    public LoginTag? Login { get; set; }
    public List<Doing> Doings { get; } = [];
}

/// <summary>Something that a request was doing. Several can be true at once.</summary>
internal sealed class Doing(DoingKind kind, double startMs, double endMs)
{
    public DoingKind Kind => kind;
    public double StartMs => startMs;

    /// <summary>Infinite until its end is seen.</summary>
    public double EndMs { get; set; } = endMs;
    public CallStackIndex Stack { get; init; } = CallStackIndex.Invalid;

    /// <summary>For an await: the stack that made it ready to go on.</summary>
    public CallStackIndex Waker { get; set; } = CallStackIndex.Invalid;
    public Subject? Subject { get; init; }
}

/// <summary>A statement or a called address, as <see cref="Span"/> has it.</summary>
internal sealed record Subject(string Target, string? Shape = null);

internal enum DoingKind
{
    /// <summary>A thread had the request, and was sampled in this stack.</summary>
    OnThread,
    Awaiting,
    InPoolQueue,
    Contending,
    Querying,
    Calling,
    Collecting,
    Throttled,
}
