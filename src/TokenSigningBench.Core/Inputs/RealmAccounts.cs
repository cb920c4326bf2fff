using System.Text;
using System.Text.Json;
using TokenSigningBench.Core.Inputs.JsonFiles;
using TokenSigningBench.Core.Inputs.TextFiles;
using TokenSigningBench.Core.Text;

namespace TokenSigningBench.Core.Inputs;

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
    private static readonly string[] Lists = ["users", "clients"];

    public static RealmAccounts Read(string path, CancellationToken cancellation)
    {
        List<RealmUser> users = [];
        List<RealmClient> clients = [];
        void Visit(JsonElement value, string? array)
        {
            if (value.ValueKind == JsonValueKind.Array || array is not ("users" or "clients"))
            {
                foreach (
                    var (item, name) in value
                        .Items()
                        .SelectMany(realm => Lists.SelectMany(list => realm.Member(list).Items().Select(item => (item, list))))
                )
                {
                    Visit(item, name);
                }
            }
            else if (value.Text("enabled") != "false")
            {
                users.AddRange(array == "users" ? User(value) : []);
                clients.AddRange(array == "clients" ? Client(value) : []);
            }
        }

        try
        {
            using var file = File.OpenRead(path);
            using var input = new PeekedStream(file, cancellation);
            var (encoding, mark) = Encodings.Detect(input.Head.Span, new(path, new()));
            input.ReadExactly(new byte[mark]);
            using var utf8 = Encoding.CreateTranscodingStream(input, encoding, Encoding.UTF8);
            JsonChunks.Read(utf8, Visit);
        }
        catch (InputException error)
        {
            throw new InputException($"{path}: {error.Message}", error);
        }

        return new([.. users.DistinctBy(user => user.Name)], [.. clients.DistinctBy(client => client.Id)]);
    }

    private static IEnumerable<RealmUser> User(JsonElement user) =>
        from credential in user.Member("credentials").Items()
        where credential.Text("type") == "password" && user.Text("username") is not null
        select new RealmUser(user.Text("username")!.ToLowerInvariant(), credential.Text("value"), KeycloakPasswords.Stored(credential));

    // A confidential client whose secret is absent or masked could not authenticate, and must not become a public one.
    private static RealmClient[] Client(JsonElement client)
    {
        var secret = client.Text("publicClient") == "true" ? null : client.Text("secret") ?? "*";
        if (client.Text("clientId") is not { } id || client.Text("protocol") == "saml" || secret?.Trim('*') == "")
            return [];

        var redirects = client
            .Member("redirectUris")
            .Items()
            .Select(uri => uri.Text())
            .OfType<string>()
            .Where(uri => uri.Contains(':') && Uri.IsWellFormedUriString(uri, UriKind.Absolute));
        return
        [
            new(
                id,
                secret,
                [.. redirects],
                client.Text("standardFlowEnabled") != "false",
                client.Text("implicitFlowEnabled") == "true",
                client.Text("serviceAccountsEnabled") == "true"
            ),
        ];
    }
}
