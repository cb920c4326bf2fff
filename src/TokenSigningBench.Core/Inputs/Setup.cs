using TokenSigningBench.Core.Passwords;
using TokenSigningBench.Core.Servers;

namespace TokenSigningBench.Core.Inputs;

/// <summary>All that the inputs say about a login server.</summary>
/// <param name="Hashes">How many stored hashes have each setting.</param>
public sealed record Setup(
    IReadOnlyList<InputSummary> Inputs,
    IReadOnlyList<FoundKey> Keys,
    IReadOnlyList<FoundToken> Tokens,
    IReadOnlyDictionary<HashSetting, long> Hashes,
    IReadOnlyList<Realm> Realms,
    IReadOnlyList<ServerClue> Clues
)
{
    public IReadOnlyList<Recorded> Recorded { get; init; } = [];

    public static Setup Of(IReadOnlyList<InputContents> inputs)
    {
        var read = inputs.Where(contents => !contents.IsEmpty).ToList();
        var tokens = read.SelectMany(contents => contents.Tokens).DistinctBy(token => Convert.ToBase64String(token.Signature)).ToList();
        return new(
            [.. inputs.Select(contents => contents.Summarise())],
            KeyMerger.AssignRoles(KeyMerger.Merge([.. read.SelectMany(contents => contents.Keys)], tokens)),
            tokens,
            read.SelectMany(contents => contents.Hashes)
                .AggregateBy(pair => pair.Key, 0L, (count, pair) => count + pair.Value)
                .ToDictionary(),
            [.. read.SelectMany(contents => contents.Realms)],
            [.. inputs.SelectMany(contents => contents.Clues).Distinct()]
        )
        {
            Recorded = [.. read.Select(contents => contents.Recorded).OfType<Recorded>()],
        };
    }

    /// <exception cref="InputException">There were inputs, and none could be read.</exception>
    public Setup RequireSomething() =>
        Inputs.Count == 0 || Inputs.Any(input => input.Holds is not null)
            ? this
            : throw new InputException(string.Join(" ", Inputs.Take(10).Select(input => $"{input.Name}: {input.Error}")));
}

/// <param name="Holds">What was read, in words; null if nothing was.</param>
/// <param name="Normalised">What had to be undone to read it. The user's server may be stricter.</param>
/// <param name="UnreadLines">The line numbers of the first rows that could not be read.</param>
/// <param name="Error">Why the input, or a part of it, could not be read.</param>
public sealed record InputSummary(
    string Name,
    string? Holds,
    IReadOnlyList<string> Normalised,
    IReadOnlyList<string> Notes,
    long UnreadRows,
    IReadOnlyList<long> UnreadLines,
    string? Error
);

/// <param name="Policy">The setting of new hashes; null if the export does not tell.</param>
/// <param name="PolicyIsDefault">The realm has no policy, so this is its version's default.</param>
public sealed record Realm(string Name, string? Version, HashSetting? Policy, bool PolicyIsDefault);
