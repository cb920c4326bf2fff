namespace OpenIddictApp.Faults;

/// <summary>Compares the name with every entry of a long list, by edit distance.</summary>
internal sealed class SanctionsScreening : ILoginCheck
{
    public const string Fault = "fuzzy-match";

    private readonly string[] _listed =
    [
        .. Enumerable.Range(0, 1000).Select(number => $"Listed Holding Company Number {number} Limited"),
    ];

    public static void Add(WebApplicationBuilder builder) =>
        builder.Services.AddSingleton<ILoginCheck>(new SanctionsScreening());

    public Task<bool> AllowsAsync(string userName)
    {
        using var cost = Planted.Time(Fault);
        var spellings = Enumerable.Range(0, 200).Select(suffix => $"{userName} {suffix}");
        return Task.FromResult(spellings.All(spelling => _listed.All(listed => EditDistance(spelling, listed) > 2)));
    }

    private static int EditDistance(string left, string right)
    {
        Span<int> row = stackalloc int[right.Length + 1];
        for (var j = 0; j < row.Length; j++)
            row[j] = j;

        foreach (var letter in left)
        {
            var diagonal = row[0]++;
            for (var j = 1; j < row.Length; j++)
            {
                var replaced = diagonal + (letter == right[j - 1] ? 0 : 1);
                diagonal = row[j];
                row[j] = Math.Min(replaced, Math.Min(row[j], row[j - 1]) + 1);
            }
        }
        return row[^1];
    }
}
