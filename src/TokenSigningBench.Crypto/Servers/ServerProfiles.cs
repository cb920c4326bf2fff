using TokenSigningBench.Common.Text;

namespace TokenSigningBench.Crypto.Servers;

/// <summary>The catalogue of servers.</summary>
public static class ServerProfiles
{
    /// <summary>Where several recognise a token, the later one is the surer.</summary>
    public static IReadOnlyList<ServerProfile> All { get; } =
    [DuendeProfile.Instance, OpenIddictProfile.Instance, KeycloakProfile.Instance, IdentityServer4Profile.Instance];

    public static ServerProfile Default => All[0];

    public static ServerProfile Unknown { get; } = new UnknownProfile();

    public static ServerProfile Get(string name) =>
        All.FirstOrDefault(server => server.Name.Equals(name, StringComparison.OrdinalIgnoreCase))
        ?? throw Names.Unknown("--server", name, All.Select(server => server.Name));

    public static ServerClue? ClueInToken(System.Text.Json.JsonElement claims) =>
        All.Select(server => server.Recognise(claims) is { } reason ? new ServerClue(server, reason) : null)
            .LastOrDefault(clue => clue is not null);

    public static IEnumerable<ServerClue> CluesInJwksAddress(Uri jwks) =>
        All.Where(server => jwks.AbsolutePath.EndsWith(server.JwksPath, StringComparison.Ordinal))
            .Take(1)
            .Select(server => new ServerClue(server, "its JWKS is at that server's address") { IsWeak = true });
}

/// <summary>Something in an input that tells which server it came from.</summary>
/// <param name="Server">Null for a .NET server that could be any.</param>
public sealed record ServerClue(ServerProfile? Server, string Reason)
{
    /// <summary>Any other clue outweighs it. IdentityServer3 has its keys at the same address as OpenIddict.</summary>
    public bool IsWeak { get; init; }
}
