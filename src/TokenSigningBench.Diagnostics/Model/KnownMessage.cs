using TokenSigningBench.Client;

namespace TokenSigningBench.Diagnostics.Model;

/// <summary>An entry of the catalogue. The head of Data/messages.yaml explains its fields.</summary>
public sealed class KnownMessage
{
    public required string Id { get; init; }

    public required string[] Signs { get; init; }

    public string? Pattern { get; init; }

    public Outcome? Ends { get; init; }

    public MessageRole Role { get; init; }

    public StepKind? At { get; init; }

    public int? Status { get; init; }

    public bool Finding { get; init; }

    public Party? Party { get; init; }

    public required string Meaning { get; init; }

    public string? Fix { get; init; }

    public required string Source { get; init; }

    public required string Sample { get; init; }

    public static IReadOnlyList<KnownMessage> All { get; } = DataFile.Read<KnownMessage[]>("messages.yaml");
}

public enum MessageRole
{
    Reason,
    Routine,
    Vague,
}
