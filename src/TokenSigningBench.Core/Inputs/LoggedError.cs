namespace TokenSigningBench.Core.Inputs;

/// <summary>An exception of a log, in our own words.</summary>
public sealed record LoggedError(string Id, string Message, string Fix)
{
    public const string Unknown = "unknown-exception";

    /// <summary>For one that we do not know: its type and its place, as the log names them.</summary>
    public string? Subject { get; init; }
}
