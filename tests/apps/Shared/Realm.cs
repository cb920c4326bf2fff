using System.Text.Json;

namespace Apps.Shared;

/// <summary>The users and clients with which a new database is filled.</summary>
internal sealed record Realm(RealmUser[] Users, RealmClient[] Clients)
{
    private static readonly JsonSerializerOptions Json = new(JsonSerializerDefaults.Web);

    public static Realm Read(IConfiguration settings)
    {
        var path = settings["Realm"] ?? Path.Combine(AppContext.BaseDirectory, "accounts.json");
        return JsonSerializer.Deserialize<Realm>(File.ReadAllText(path), Json)
            ?? throw new InvalidDataException($"{path} holds no realm.");
    }
}

internal sealed record RealmUser(string Username, RealmCredential[] Credentials);

internal sealed record RealmCredential(string Value);

internal sealed record RealmClient(string ClientId, string Secret, Uri[] RedirectUris);
