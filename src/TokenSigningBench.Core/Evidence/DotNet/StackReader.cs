using System.Runtime.InteropServices;
using Microsoft.Diagnostics.Tracing.Etlx;
using TokenSigningBench.Core.Evidence.Stacks;

namespace TokenSigningBench.Core.Evidence.DotNet;

/// <summary>Reads each distinct stack once.</summary>
/// <param name="framesOf">Gives the top first.</param>
internal sealed class StackReader(Func<CallStackIndex, IEnumerable<Frame>> framesOf)
{
    private readonly Dictionary<CallStackIndex, StackFacts> _facts = [];

    public StackFacts this[CallStackIndex stack] =>
        CollectionsMarshal.GetValueRefOrAddDefault(_facts, stack, out _) ??= StackFacts.Of(framesOf(stack));

    /// <summary>Whether this stack queued work because it let go of a semaphore.</summary>
    public bool Releases(CallStackIndex stack) =>
        framesOf(stack)
            .TakeWhile(frame => !frame.IsOwn && !frame.Marks.HasFlag(Marks.Host))
            .Any(frame => frame.Marks.HasFlag(Marks.Release));
}
