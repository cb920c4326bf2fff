namespace TokenSigningBench.Diagnostics.Model;

/// <summary>A warning, an error, an exception or an event, with every value masked. Equal ones are one group.</summary>
/// <param name="Source">The logger's category, if the evidence shows it.</param>
public sealed record Message(Level Level, string? Source, string Wording)
{
    /// <summary>Its entry in the catalogue.</summary>
    public KnownMessage? Known { get; init; }

    /// <summary>The type of its innermost exception.</summary>
    public string? Exception { get; init; }

    /// <summary>The application's nearest method on its stack, or failing that the server's.</summary>
    public string? Caller { get; init; }

    /// <summary>The host that it says could not be reached.</summary>
    public string? Target { get; init; }

    /// <summary>How far it is to be believed, where a request has several messages.</summary>
    public Telling Telling =>
        (Known?.Role, Exception, Level) switch
        {
            (MessageRole.Reason, not null, _) => Telling.KnownException,
            (MessageRole.Reason, _, _) => Telling.KnownEvent,
            (MessageRole.Routine, _, _) => Telling.Routine,
            (MessageRole.Vague, _, _) => Telling.Vague,
            (_, not null, _) => Telling.Exception,
            (_, _, Level.Error) => Telling.Error,
            (_, _, Level.Warning) => Telling.Warning,
            _ => Telling.Remark,
        };
}

public enum Level
{
    Information,
    Warning,
    Error,
}

/// <summary>
/// From least to most. An exception outranks an event, since servers report a broken user store as a wrong password.
/// </summary>
public enum Telling
{
    Remark,
    Warning,
    Vague,
    Routine,
    Error,
    Exception,
    KnownEvent,
    KnownException,
}

/// <summary>What one occurrence of a message adds to it.</summary>
/// <param name="WaitedMs">The time-out that it names, or 0.</param>
/// <param name="PoolSize">The size of the pool that it says is full.</param>
public sealed record Occurrence(Message Message, double WaitedMs = 0, int? PoolSize = null)
{
    public DateTimeOffset? At { get; init; }

    public Location? ShownAt { get; init; }
}
