namespace TokenSigningBench.Common.Text;

/// <summary>Answers a mistyped name with the nearest right one.</summary>
public static class Names
{
    /// <summary>The choice that was named, in its own spelling.</summary>
    public static string Choose(string kind, string given, IReadOnlyList<string> choices) =>
        choices.FirstOrDefault(choice => choice.Equals(given, StringComparison.OrdinalIgnoreCase))
        ?? throw Unknown(kind, given, choices);

    public static InputException Unknown(string kind, string given, IEnumerable<string> choices)
    {
        var all = choices.ToList();
        var hint = Nearest(given, all) is { } nearest ? $" Did you mean '{nearest}'?" : "";
        return new InputException($"There is no {kind} '{given}'.{hint} Choose from: {string.Join(", ", all)}.");
    }

    /// <summary>The choice within a few edits of the given name, if there is one.</summary>
    public static string? Nearest(string given, IEnumerable<string> choices) =>
        choices
            .Select(choice => (Choice: choice, Edits: Distance(given.ToLowerInvariant(), choice.ToLowerInvariant())))
            .Where(candidate => candidate.Edits <= Math.Max(2, given.Length / 3))
            .OrderBy(candidate => candidate.Edits)
            .Select(candidate => candidate.Choice)
            .FirstOrDefault();

    // Levenshtein's distance, one row at a time.
    private static int Distance(string from, string to)
    {
        var row = Enumerable.Range(0, to.Length + 1).ToArray();
        foreach (var letter in from)
        {
            var diagonal = row[0]++;
            for (var i = 1; i <= to.Length; i++)
            {
                var substitution = diagonal + (letter == to[i - 1] ? 0 : 1);
                diagonal = row[i];
                row[i] = Math.Min(substitution, Math.Min(row[i], row[i - 1]) + 1);
            }
        }

        return row[^1];
    }
}
