using TokenSigningBench.Crypto.Passwords;
using TokenSigningBench.Crypto.Servers;

namespace TokenSigningBench.Audit.Inputs;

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
    /// <summary>How many clients' secrets are hashed with each setting.</summary>
    public IReadOnlyDictionary<HashSetting, long> ClientSecrets { get; init; } = new Dictionary<HashSetting, long>();

    /// <summary>Those of <see cref="Hashes"/> that ASP.NET Core Identity's own hasher can read.</summary>
    public IReadOnlyDictionary<HashSetting, long> IdentityHashes { get; init; } = new Dictionary<HashSetting, long>();

    public static Setup Of(IReadOnlyList<InputContents> inputs)
    {
        var read = inputs.Where(contents => !contents.IsEmpty).ToList();
        var tokens = read.SelectMany(contents => contents.Tokens)
            .DistinctBy(token => Convert.ToBase64String(token.Signature))
            .ToList();
        var realms = read.SelectMany(contents => contents.Realms).ToList();
        var keys = KeyMerger.AssignRoles(KeyMerger.Merge([.. read.SelectMany(contents => contents.Keys)], tokens));
        return new(
            [.. inputs.Select(contents => contents.Summarise())],
            realms
                .Select(realm => realm.OutsideSignerAlgorithm)
                .OfType<string>()
                .Distinct()
                .Aggregate(keys, KeyMerger.FindOutsideSigner),
            tokens,
            Total(read.SelectMany(contents => contents.Hashes)),
            realms,
            [.. inputs.SelectMany(contents => contents.Clues).Distinct()]
        )
        {
            IdentityHashes = Total(read.SelectMany(contents => contents.IdentityHashes)),
            ClientSecrets = Total(read.SelectMany(contents => contents.ClientSecrets)),
        };
    }

    /// <exception cref="InputException">There were inputs, and none could be read.</exception>
    public Setup RequireSomething() =>
        Inputs.Count == 0 || Inputs.Any(input => input.Holds is not null)
            ? this
            : throw new InputException(
                string.Join(" ", Inputs.Take(10).Select(input => $"{input.Name}: {input.Error}"))
            );

    private static Dictionary<HashSetting, long> Total(IEnumerable<KeyValuePair<HashSetting, long>> counts) =>
        counts.AggregateBy(pair => pair.Key, 0L, (count, pair) => count + pair.Value).ToDictionary();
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
