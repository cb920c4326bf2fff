namespace TokenSigningBench.Client;

/// <summary>The server ended a login with an error, an error page or a loop.</summary>
/// <param name="words">What it said, with none of our secrets.</param>
public sealed class ComplaintException(string words) : Exception(words.Trim('"'))
{
    /// <summary>Null if the error has another reason.</summary>
    public static string? In(Exception error) => (error.GetBaseException() as ComplaintException)?.Message;
}
