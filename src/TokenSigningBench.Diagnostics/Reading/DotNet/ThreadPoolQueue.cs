using System.Runtime.InteropServices;
using Microsoft.Diagnostics.Tracing.Etlx;

namespace TokenSigningBench.Diagnostics.Reading.DotNet;

/// <summary>
/// How long work waited in the thread pool's queue, and what the pool's threads were doing meanwhile.
/// </summary>
internal sealed class ThreadPoolQueue
{
    // An idle pool takes up work in well under a millisecond.
    private const double BacklogMs = 10;
    private const double RememberedMs = 30_000;
    private const int MostQueued = 100_000;
    private const int MostSamples = 500_000;

    // A request passes through the queue up to this many times between its socket and its first event.
    private const int LongestChain = 4;
    private const double HandOverMs = 2;

    private readonly Dictionary<long, WorkItem> _queued = [];
    private readonly Dictionary<int, WorkItem> _running = [];
    private readonly List<(double AtMs, CallStackIndex Stack)> _recent = [];

    /// <summary>How often the pool's threads were seen in each stack while work was kept waiting.</summary>
    public Dictionary<CallStackIndex, int> DuringBacklog { get; } = [];

    public void Enqueue(long id, EventOrigin at, CallStackIndex stack)
    {
        // A thread that works for a request has already charged it for the thread's own wait.
        var (thread, atMs, forRequest) = (at.Thread, at.Ms, at.Activity != Guid.Empty);

        // An item that a waiting thread runs inline is never seen to leave the queue.
        if (_queued.Count == MostQueued)
            _queued.Clear();

        var parent = _running.GetValueOrDefault(thread);
        var isHandedOver = !forRequest && parent is { Chain: < LongestChain } && atMs - parent.StartedMs < HandOverMs;
        _queued[id] =
            isHandedOver && parent is not null ? new(parent.ReadyMs, stack, parent.Chain + 1) : new(atMs, stack, 1);
    }

    public void Dequeue(long id, int thread, double atMs)
    {
        var item = _queued.Remove(id, out var queued) ? queued : new(atMs, CallStackIndex.Invalid, 1);
        _running[thread] = item with { StartedMs = atMs };
        if (atMs - item.ReadyMs < BacklogMs)
            return;

        for (; _recent.Count > 0 && _recent[^1].AtMs >= item.ReadyMs; _recent.RemoveAt(_recent.Count - 1))
            CollectionsMarshal.GetValueRefOrAddDefault(DuringBacklog, _recent[^1].Stack, out _)++;
    }

    public void Sample(int thread, double atMs, CallStackIndex stack)
    {
        if (!_running.ContainsKey(thread))
            return;

        if (_recent.Count == MostSamples || (_recent.Count > 0 && _recent[0].AtMs < atMs - RememberedMs))
            _recent.RemoveRange(0, _recent.Count / 2);
        _recent.Add((atMs, stack));
    }

    /// <summary>The item that the thread took up a moment ago, if it did.</summary>
    public WorkItem? JustStarted(int thread, double atMs) =>
        _running.GetValueOrDefault(thread) is { } item && atMs - item.StartedMs < HandOverMs ? item : null;

    /// <param name="Chain">
    /// How many items in a row handed this work on. <paramref name="ReadyMs"/> is that of the first.
    /// </param>
    internal sealed record WorkItem(double ReadyMs, CallStackIndex Stack, int Chain, double StartedMs = 0);
}
