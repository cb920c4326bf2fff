using System.Text.Json;
using TokenSigningBench.Audit.Inputs.JsonFiles;
using TokenSigningBench.Common.Files;
using TokenSigningBench.Common.Text;

namespace TokenSigningBench.Audit.Inputs;

/// <param name="Password">The plain password, which only a file made for import has.</param>
public sealed record RealmUser(string Name, string? Password, StoredPassword? Stored);

/// <param name="Secret">Null for a public client.</param>
public sealed record RealmClient(
    string Id,
    string? Secret,
    IReadOnlyList<string> RedirectUris,
    bool Code = true,
    bool Implicit = false,
    bool ServiceAccount = false
)
{
    /// <summary>The redirect URI of the clients that we make. Nothing listens there, as it is never fetched.</summary>
    public const string LoopbackRedirect = "http://127.0.0.1:8400/callback";
}

/// <summary>The enabled users and OpenID Connect clients of a Keycloak realm file, with their secrets.</summary>
public sealed record RealmAccounts(IReadOnlyList<RealmUser> Users, IReadOnlyList<RealmClient> Clients)
{
    public static RealmAccounts Read(string path, CancellationToken cancellation) => Open(path, Read, cancellation);

    /// <summary>Opens it once, as a pipe can be read only once.</summary>
    public static RealmAccounts Open(string path, Func<InputStream, RealmAccounts> read, CancellationToken cancellation)
    {
        using var file = SmallFile.Open(path, $"'{path}'");
        try
        {
            return read(new(file, cancellation));
        }
        catch (InputException error)
        {
            throw new InputException($"{path}: {error.Message}", error);
        }
    }

    public static RealmAccounts Read(InputStream input)
    {
        List<RealmUser> users = [];
        List<RealmClient> clients = [];

        // A small realm comes whole. A large one's users and clients come one by one, with the name of their list.
        void Visit(JsonElement value, string? list)
        {
            foreach (var item in value.Items())
            {
                users.AddRange(
                    (list == "users" ? item : item.Member("users")).Items().Where(IsEnabled).SelectMany(User)
                );
                clients.AddRange(
                    (list == "clients" ? item : item.Member("clients")).Items().Where(IsEnabled).SelectMany(Client)
                );
            }
        }

        using var text = new StreamReader(input);
        JsonChunks.Read(text, Visit);
        return new([.. users.DistinctBy(user => user.Name)], [.. clients.DistinctBy(client => client.Id)]);
    }

    private static bool IsEnabled(JsonElement account) => account.Text("enabled") != "false";

    private static IEnumerable<RealmUser> User(JsonElement user) =>
        from credential in user.Member("credentials").Items()
        let name = user.Text("username")
        where credential.Text("type") == "password" && name is not null
        select new RealmUser(name.ToLowerInvariant(), credential.Text("value"), KeycloakPasswords.Stored(credential));

    // A confidential client whose secret is absent or masked could not authenticate, and must not become a public one.
    private static IEnumerable<RealmClient> Client(JsonElement client)
    {
        var secret = client.Text("publicClient") == "true" ? null : client.Text("secret") ?? "*";
        if (client.Text("clientId") is not { } id || client.Text("protocol") == "saml" || secret?.Trim('*') == "")
            yield break;

        var redirects = client.Member("redirectUris").Items().Select(uri => uri.Text() ?? "");
        yield return new(
            id,
            secret,
            [.. redirects.Where(uri => uri.Contains(':') && Uri.IsWellFormedUriString(uri, UriKind.Absolute))],
            Code: client.Text("standardFlowEnabled") != "false",
            Implicit: client.Text("implicitFlowEnabled") == "true",
            ServiceAccount: client.Text("serviceAccountsEnabled") == "true"
        );
    }
}
