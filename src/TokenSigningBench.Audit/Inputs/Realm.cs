using System.Text.Json.Serialization;
using TokenSigningBench.Crypto.Passwords;

namespace TokenSigningBench.Audit.Inputs;

/// <param name="Policy">The setting of new hashes; null if the export does not tell.</param>
/// <param name="PolicyIsDefault">The realm has no policy, so this is its version's default.</param>
public sealed record Realm(string Name, string? Version, HashSetting? Policy, bool PolicyIsDefault)
{
    /// <summary>The algorithm of its tokens, if the key that signs them is kept outside the export.</summary>
    [JsonIgnore]
    public string? OutsideSignerAlgorithm { get; init; }

    /// <summary>Null if every client uses the realm's algorithm.</summary>
    [JsonIgnore]
    public ClientAlgorithms? ClientAlgorithms { get; init; }

    [JsonIgnore]
    public bool PolicyNamesBcrypt { get; init; }

    [JsonIgnore]
    public bool FederatesLdap { get; init; }

    [JsonIgnore]
    public int CompositeRoles { get; init; }
}

/// <param name="InUse">Every algorithm that some client's tokens are signed with.</param>
/// <param name="Assumed">The one that a login's cost is worked out with.</param>
/// <param name="Overriding">How many of the <paramref name="Clients"/> name another than the realm's.</param>
public sealed record ClientAlgorithms(
    string RealmDefault,
    IReadOnlyList<string> InUse,
    string Assumed,
    int Overriding,
    int Clients
);
