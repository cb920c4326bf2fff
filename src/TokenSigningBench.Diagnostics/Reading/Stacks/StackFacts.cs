using TokenSigningBench.Diagnostics.Model;

namespace TokenSigningBench.Diagnostics.Reading.Stacks;

/// <summary>What one stack shows, whether it was sampled or is an exception's.</summary>
/// <param name="OwnMethod">The application's method nearest to the top.</param>
/// <param name="HostMethod">The same for the server's or the framework's.</param>
/// <param name="IsOwnWork">The top is the application's code, or a library that it called.</param>
internal sealed record StackFacts(
    Marks Marks,
    string? OwnMethod = null,
    string? HostMethod = null,
    bool IsOwnWork = false
)
{
    /// <summary>The frame that tells most of what a library is doing.</summary>
    public Frame? Library { get; init; }

    public bool Has(Marks any) => (Marks & any) != 0;

    /// <param name="frames">The top first.</param>
    public static StackFacts Of(IEnumerable<Frame> frames)
    {
        var facts = new StackFacts(Marks.None);
        foreach (var frame in frames.TakeWhile(frame => !frame.Marks.HasFlag(Marks.Resumed)))
        {
            // A thread that waits for a task may run it, so a wait counts only above all code that does work.
            var isBelowWork = (facts.OwnMethod ?? facts.HostMethod) is not null;
            var marks = isBelowWork ? frame.Marks & ~(Marks.Blocked | Marks.Lock | Marks.Release) : frame.Marks;
            facts = facts with { Marks = facts.Marks | marks };

            if (frame.Work?.Rank < (facts.Library?.Work?.Rank ?? int.MaxValue))
                facts = facts with { Library = frame };

            // A handshake loads certificates, and none of them signs tokens.
            if (frame.Marks.HasFlag(Marks.Tls))
                facts = facts with { Marks = facts.Marks & ~(Marks.KeyLoading | Marks.Signing) };
            // Reading a key's file is part of loading it.
            if (frame.Marks.HasFlag(Marks.KeyLoading) && facts.Library?.Work?.Party == Party.File)
                facts = facts with { Library = null };

            if (frame.Marks.HasFlag(Marks.Pipeline))
                break;

            // Code above a database library is an interceptor, a retry or a function of the query, not its author.
            if (frame.Marks.HasFlag(Marks.Database))
                facts = facts with { OwnMethod = null, HostMethod = null };
            else if (frame.IsOwn && facts.OwnMethod is null)
                facts = facts with { OwnMethod = frame.ShortName, IsOwnWork = facts.HostMethod is null };
            else if (frame.Marks.HasFlag(Marks.Host) && facts.HostMethod is null)
                facts = facts with { HostMethod = frame.ShortName };
        }

        return facts;
    }
}
