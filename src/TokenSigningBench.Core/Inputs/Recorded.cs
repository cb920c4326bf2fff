using TokenSigningBench.Core.Diagnostics.Model;
using TokenSigningBench.Core.Diagnostics.Privacy;

namespace TokenSigningBench.Core.Inputs;

/// <summary>What one file recorded of a server at work.</summary>
/// <param name="Holds">In words: "a log of 1,200 lines".</param>
/// <param name="Trace">Null if it shows no time at all, as a pasted exception does not.</param>
public sealed record Recorded(string Holds, Trace? Trace)
{
    public IReadOnlyList<LoggedError> Errors { get; init; } = [];

    /// <summary>The users whom it names.</summary>
    public UserNames Users { get; init; } = new();
}
