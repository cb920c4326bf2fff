namespace TokenSigningBench.Diagnostics.Privacy;

internal static class WordSet
{
    /// <summary>The words between the spaces, which match in any case.</summary>
    public static HashSet<string> Of(string words) => new(words.Split(' '), StringComparer.OrdinalIgnoreCase);
}
