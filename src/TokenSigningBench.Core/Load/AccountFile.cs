using System.Buffers.Text;
using System.Globalization;
using System.Security.Cryptography;
using System.Text;
using System.Text.Json;
using System.Text.RegularExpressions;
using CsvHelper;
using CsvHelper.Configuration;
using TokenSigningBench.Core.Files;
using TokenSigningBench.Core.Inputs;
using TokenSigningBench.Core.Text;

namespace TokenSigningBench.Core.Load;

/// <summary>Files of test users with their passwords: a table, or a realm in Keycloak's import format.</summary>
public static partial class AccountFile
{
    // Keycloak's directory import reads only files named <realm>-realm.json.
    private const string RealmSuffix = "-realm.json";
    private const string DefaultRealm = "tsb";
    public const string DefaultRealmFile = DefaultRealm + RealmSuffix;

    private const int MostTableBytes = 64 << 20;
    private const int HeaderLines = 20;

    private static readonly char[] Separators = [',', ';', '\t', '|'];

    public static RealmAccounts Read(string path, CancellationToken cancellation)
    {
        var accounts = RealmAccounts.Open(
            path,
            input => input.FirstText.TrimStart() is ['{' or '[', ..] ? RealmAccounts.Read(input) : new(ReadTable(input), []),
            cancellation
        );
        return accounts with
        {
            Users = [.. accounts.Users.Where(user => !string.IsNullOrEmpty(user.Password)).DistinctBy(user => user.Name)],
        };
    }

    /// <summary>The realm that Keycloak expects in a file of this name; null if its directory import would pass the file over.</summary>
    public static string? RealmNamedBy(string path) =>
        Path.GetFileName(path) is var name && name.Length > RealmSuffix.Length && name.EndsWith(RealmSuffix, StringComparison.Ordinal)
            ? name[..^RealmSuffix.Length]
            : null;

    /// <summary>Every client may use every scenario, and is its own tokens' audience, which Keycloak's introspection demands.</summary>
    /// <returns>The new name of the file that was there, if one was. A real export holds private keys.</returns>
    public static string? MakeRealm(string path, int users, int clients, bool force)
    {
        if (Path.Exists(path) && !force)
            throw new InputException($"{path} exists, and may hold the only copy of its passwords. Name another file, or add --force.");

        var name = RealmNamedBy(path) ?? DefaultRealm;
        var role = JsonSerializer.Serialize($"default-roles-{name.ToLowerInvariant()}");
        var realm = $$"""
            { "realm": {{JsonSerializer.Serialize(name)}}, "enabled": true,
              "users": [{{string.Join(',', Enumerable.Range(1, users).Select(number => User(number, role)))}}],
              "clients": [{{string.Join(',', Enumerable.Range(1, clients).Select(Client))}}] }
            """;
        var content = Encoding.UTF8.GetBytes(Json.Write(JsonElement.Parse(realm)));
        return SecretFiles.Write(new NewFile(path, content, IsSecret: true)).SingleOrDefault();
    }

    // Keycloak stops a login to ask for a missing name or address.
    private static string User(int number, string role) =>
        $$"""
            { "username": "user{{number}}", "enabled": true, "firstName": "Test", "lastName": "User",
              "email": "user{{number}}@example.test", "emailVerified": true, "realmRoles": [{{role}}],
              "credentials": [{ "type": "password", "value": "{{Secret()}}", "temporary": false }] }
            """;

    private static string Client(int number) =>
        $$"""
            { "clientId": "client{{number}}", "enabled": true, "protocol": "openid-connect",
              "publicClient": false, "secret": "{{Secret()}}",
              "standardFlowEnabled": true, "serviceAccountsEnabled": true, "redirectUris": ["{{RealmClient.LoopbackRedirect}}"],
              "protocolMappers": [{
                "name": "audience", "protocol": "openid-connect", "protocolMapper": "oidc-audience-mapper",
                "config": { "included.client.audience": "client{{number}}",
                            "access.token.claim": "true", "introspection.token.claim": "true" } }] }
            """;

    private static string Secret() => Base64Url.EncodeToString(RandomNumberGenerator.GetBytes(16));

    // A header names the columns, and whatever is above it is a title. With no header they are the first two.
    private static List<RealmUser> ReadTable(InputStream input)
    {
        var text = SmallFile.AsText(SmallFile.ReadBytes(input, MostTableBytes, "The table of users"));

        // CsvHelper's DetectDelimiter wants the separator on every line, which a title breaks.
        var start = text.Split(['\r', '\n'], HeaderLines + 1, StringSplitOptions.RemoveEmptyEntries)
            .Take(HeaderLines)
            .Where(line => !line.StartsWith("sep=", StringComparison.Ordinal))
            .ToList();
        var separator = Separators.MaxBy(candidate => start.Count(line => line.Contains(candidate)));
        var dialect = new CsvConfiguration(CultureInfo.InvariantCulture) { Delimiter = $"{separator}", BadDataFound = null };
        using var parser = new CsvParser(new StringReader(text), dialect);
        List<RealmUser> users = [];
        var (name, password, hasHeader) = (0, 1, false);
        while (parser.Read() && parser.Record is { } cells)
        {
            if (!hasHeader && parser.Row <= HeaderLines && cells.Any(UserHeader().IsMatch) && cells.Any(PasswordHeader().IsMatch))
            {
                name = Array.FindIndex(cells, UserHeader().IsMatch);
                password = Array.FindIndex(cells, PasswordHeader().IsMatch);
                hasHeader = true;
                users.Clear();
            }
            else if (cells.Length > Math.Max(name, password) && cells[name].Trim() is { Length: > 0 } user)
            {
                // StreamReader puts U+FFFD for a byte that is not UTF-8. The wrong password would spend one of the account's tries.
                if ((user + cells[password]).Contains('\ufffd'))
                    throw new InputException($"Its line {parser.RawRow} is not UTF-8. Save it as CSV UTF-8.");
                users.Add(new(user, cells[password], null));
            }
        }

        return users;
    }

    [GeneratedRegex(@"^\s*(?:user[ _]?(?:name)?|login|e-?mail)\s*$", RegexOptions.IgnoreCase)]
    private static partial Regex UserHeader();

    [GeneratedRegex(@"^\s*(?:password|pass|pwd)\s*$", RegexOptions.IgnoreCase)]
    private static partial Regex PasswordHeader();
}
