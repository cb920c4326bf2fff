using TokenSigningBench.Diagnostics.Model;
using TokenSigningBench.Diagnostics.Reading.DotNet;

namespace TokenSigningBench.Diagnostics.Reading.Stacks;

/// <summary>Groups threads by where they stand, and leaves out those that wait for work.</summary>
internal static class BusyThreads
{
    private const Marks OfRequests = Marks.Pipeline | Marks.SignIn | Marks.PasswordCheck;

    public static bool IsInRequest(IReadOnlyList<Frame> stack) => stack.Any(frame => (frame.Marks & OfRequests) != 0);

    /// <summary>One span for each place, whose runs are its threads.</summary>
    /// <param name="stacks">Each with its top first.</param>
    public static IEnumerable<Span> Group(IEnumerable<IReadOnlyList<Frame>> stacks) =>
        from stack in stacks
        where IsInRequest(stack) || IsAtWork(StackFacts.Of(stack))
        group stack by Place(stack) into alike
        select alike.Key with
        {
            Runs = alike.Count(),
        };

    private static bool IsAtWork(StackFacts facts)
    {
        // A database's driver may sleep between its tries for a lock. A program's Main waits for its end.
        var rests = facts.Has(Marks.Resting) || (facts.OwnMethod == Frame.TopLevel && facts.Has(Marks.Blocked));
        return facts.OwnMethod is not null
            && !facts.Has(Marks.Idle)
            && (facts.Has(Marks.Database | Marks.Lock) || !rests);
    }

    private static Span Place(IReadOnlyList<Frame> stack)
    {
        var charge = TimeSlice.Of(stack, checksPassword: true);
        var hash = stack.LastOrDefault(frame => frame.Marks.HasFlag(Marks.Hash));

        // Keycloak lets one hash run for each core, and the others wait at a semaphore.
        var kind = charge.Kind == SpanKind.Lock && hash is not null ? SpanKind.Queued : charge.Kind;
        return new(kind, 0, charge.Target, StackFacts.Of(stack).OwnMethod ?? hash?.ShortName ?? charge.Caller)
        {
            Party = charge.Party,
            IsUnfinished = true,
        };
    }
}
