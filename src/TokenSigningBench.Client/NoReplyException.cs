namespace TokenSigningBench.Client;

/// <summary>A request got no reply. That is no timing, but it is evidence.</summary>
/// <param name="outcome">
/// Failed if the connection did, abandoned at the time limit, and running if we were interrupted.
/// </param>
public sealed class NoReplyException(HttpMethod method, Uri uri, double waitedMs, RequestTag? tag, Outcome outcome)
    : Exception("There was no reply.")
{
    public Reply Reply { get; } = new(uri, 0, null, "", waitedMs, null) { Method = method, Tag = tag };

    public Outcome Outcome => outcome;

    /// <summary>Null if the error has another reason.</summary>
    public static NoReplyException? In(Exception error) => error.GetBaseException() as NoReplyException;
}
