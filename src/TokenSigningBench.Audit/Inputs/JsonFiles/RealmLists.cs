using System.Text.Json;
using TokenSigningBench.Common.Text;

namespace TokenSigningBench.Audit.Inputs.JsonFiles;

/// <summary>
/// What a realm's clients and roles add up to. In a large export they arrive one by one, before the realm itself.
/// </summary>
internal sealed class RealmLists
{
    // Every realm has these, and no application's users log in to them.
    private static readonly string[] BuiltInClients =
    [
        "account",
        "account-console",
        "admin-cli",
        "admin-permissions",
        "broker",
        "realm-management",
        "security-admin-console",
    ];

    // These lists hold certificates that are not the realm's.
    private static readonly string[] SkippedLists = ["groups", "clientScopes", "identityProviders"];

    private readonly Dictionary<(string? IdToken, string? AccessToken), int> _clients = [];

    public int CompositeRoles { get; private set; }

    /// <summary>
    /// Takes a part of a large realm, given the name that it stood under. False if it is something else.
    /// </summary>
    public bool TryAdd(JsonElement value, string? list)
    {
        if (list == "clients" && value.Text("clientId") is not null && value.Text("clientSecret") is null)
            AddClient(value);
        else if (list is "roles" or "client" || value.Text("composite") is not null)
            AddRoles(value);
        else
            return SkippedLists.Contains(list);
        return true;
    }

    public void AddClient(JsonElement client)
    {
        var getsTokens =
            client.Text("enabled") != "false"
            && client.Text("protocol") != "saml"
            && client.Text("bearerOnly") != "true";
        if (!getsTokens || BuiltInClients.Contains(client.Text("clientId")))
            return;

        string? Algorithm(string token) =>
            client.Member("attributes").Text($"{token}.token.signed.response.alg") is [_, ..] name
                ? Format.Shorten(name)
                : null;
        var algorithms = (Algorithm("id"), Algorithm("access"));
        _clients[algorithms] = _clients.GetValueOrDefault(algorithms) + 1;
    }

    /// <summary>A role, or any nesting of the realm's and the clients' lists of them.</summary>
    public void AddRoles(JsonElement roles)
    {
        foreach (var item in roles.Items().Where(item => item.ValueKind == JsonValueKind.Object))
        {
            if (item.Member("name").ValueKind != JsonValueKind.String)
                item.EnumerateObject().ToList().ForEach(member => AddRoles(member.Value));
            else if (item.Text("composite") == "true" || item.Member("composites").ValueKind == JsonValueKind.Object)
                CompositeRoles++;
        }
    }

    /// <summary>
    /// A client's algorithm wins over the realm's (DefaultTokenManager.java). Null if none differs from it.
    /// </summary>
    public ClientAlgorithms? Overrides(string realmDefault)
    {
        var uses = _clients
            .Select(entry =>
                (
                    Names: new[] { entry.Key.IdToken ?? realmDefault, entry.Key.AccessToken ?? realmDefault },
                    Clients: entry.Value
                )
            )
            .ToList();
        var overriding = uses.Where(use => use.Names.Any(name => name != realmDefault)).Sum(use => use.Clients);
        if (overriding == 0)
            return null;

        var commonestFirst = uses.SelectMany(use => use.Names.Select(name => (Name: name, use.Clients)))
            .GroupBy(use => use.Name, use => use.Clients)
            .OrderByDescending(group => group.Sum())
            .Select(group => group.Key)
            .ToList();
        var assumed = commonestFirst.Contains(realmDefault) ? realmDefault : commonestFirst[0];
        return new(realmDefault, commonestFirst, assumed, overriding, _clients.Values.Sum());
    }
}
