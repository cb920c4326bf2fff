using System.Runtime.InteropServices;
using Microsoft.Diagnostics.Tracing.Etlx;
using TokenSigningBench.Diagnostics.Reading.Stacks;

namespace TokenSigningBench.Diagnostics.Reading.DotNet;

/// <summary>Reads each distinct stack once.</summary>
/// <param name="framesOf">Gives the top first.</param>
internal sealed class StackReader(Func<CallStackIndex, IEnumerable<Frame>> framesOf)
{
    private readonly Dictionary<CallStackIndex, StackFacts> _facts = [];
    private readonly Dictionary<CallStackIndex, StackFacts> _wakers = [];

    public StackFacts this[CallStackIndex stack] =>
        CollectionsMarshal.GetValueRefOrAddDefault(_facts, stack, out _) ??= StackFacts.Of(framesOf(stack));

    /// <summary>
    /// For a stack that queued a continuation: who did, beneath the runtime's frames that carry that out.
    /// </summary>
    public StackFacts Waker(CallStackIndex stack) =>
        CollectionsMarshal.GetValueRefOrAddDefault(_wakers, stack, out _) ??= StackFacts.Of(
            framesOf(stack).SkipWhile(IsScheduling)
        );

    private static bool IsScheduling(Frame frame) =>
        frame is { Work: null, IsOwn: false }
        && !frame.Marks.HasFlag(Marks.Release)
        && (frame.Name.Length == 0 || frame.Name.StartsWith("System.", StringComparison.Ordinal));
}
