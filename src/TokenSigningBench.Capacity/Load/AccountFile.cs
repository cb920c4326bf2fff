using System.Buffers.Text;
using System.Globalization;
using System.Security.Cryptography;
using System.Text;
using System.Text.Json;
using CsvHelper;
using CsvHelper.Configuration;
using TokenSigningBench.Audit.Inputs;
using TokenSigningBench.Audit.Inputs.Tables;
using TokenSigningBench.Common.Files;
using TokenSigningBench.Common.Text;

namespace TokenSigningBench.Capacity.Load;

/// <summary>Files of test users with their passwords: a table, or a realm in Keycloak's import format.</summary>
public static class AccountFile
{
    // Keycloak's directory import reads only files named <realm>-realm.json.
    private const string RealmSuffix = "-realm.json";
    private const string DefaultRealm = "tsb";
    public const string DefaultRealmFile = DefaultRealm + RealmSuffix;

    private const int MostTableBytes = 64 << 20;
    private const int HeaderLines = 20;

    public static RealmAccounts Read(string path, CancellationToken cancellation)
    {
        var accounts = RealmAccounts.Open(
            path,
            input =>
                input.FirstText.TrimStart() is ['{' or '[', ..] ? RealmAccounts.Read(input) : new(ReadTable(input), []),
            cancellation
        );
        return accounts with
        {
            Users =
            [
                .. accounts.Users.Where(user => !string.IsNullOrEmpty(user.Password)).DistinctBy(user => user.Name),
            ],
        };
    }

    /// <summary>
    /// The realm that Keycloak expects in a file of this name; null if its directory import would pass the file over.
    /// </summary>
    public static string? RealmNamedBy(string path) =>
        Path.GetFileName(path) is var name
        && name.Length > RealmSuffix.Length
        && name.EndsWith(RealmSuffix, StringComparison.Ordinal)
            ? name[..^RealmSuffix.Length]
            : null;

    /// <summary>
    /// Every client may use every scenario, and is its own tokens' audience, which Keycloak's introspection demands.
    /// </summary>
    /// <returns>The new name of the file that was there, if one was. A real export holds private keys.</returns>
    public static string? MakeRealm(string path, int users, int clients, bool force)
    {
        if (Path.Exists(path) && !force)
        {
            throw new InputException(
                $"{path} exists, and may hold the only copy of its passwords. Name another file, or add --force."
            );
        }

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
        var text = SmallFile
            .AsText(SmallFile.ReadBytes(input, MostTableBytes, "The table of users"))
            .ReplaceLineEndings("\n");

        var start = text.Split('\n', HeaderLines + 1).Take(HeaderLines).ToList();
        var (headerAt, header) = start
            .Select(line => TableHeader.Of(line))
            .Index()
            .FirstOrDefault(line => line.Item is { Columns.Count: > 1 });
        var columns = header?.Columns.ToList() ?? [Column.User, Column.Password];
        var (name, password) = (
            columns.Contains(Column.User) ? columns.IndexOf(Column.User) : columns.IndexOf(Column.Other),
            columns.IndexOf(Column.Password)
        );
        if (name < 0 || password < 0)
        {
            throw new InputException(
                "Its header names no column of users or of passwords. Call them username and password."
            );
        }

        // CsvHelper's DetectDelimiter wants the separator on every line, which a title breaks.
        var separator =
            header?.Separator
            ?? Cells.AnySeparator.MaxBy(candidate =>
                start.Count(line => line.Contains(candidate) && !line.StartsWith("sep=", StringComparison.Ordinal))
            );
        var skipped = header is null ? 0 : headerAt + 1;
        var dialect = new CsvConfiguration(CultureInfo.InvariantCulture)
        {
            Delimiter = $"{separator}",
            BadDataFound = null,
        };
        using var parser = new CsvParser(
            new StringReader(text.Split('\n', skipped + 1).ElementAtOrDefault(skipped) ?? ""),
            dialect
        );
        List<RealmUser> users = [];
        while (parser.Read() && parser.Record is { } cells)
        {
            if (
                cells.Length <= Math.Max(name, password)
                || cells[name].Trim() is not { Length: > 0 } user
                || user.StartsWith("sep=", StringComparison.Ordinal)
            )
            {
                continue;
            }

            // StreamReader puts U+FFFD for a byte that is not UTF-8. The wrong password would spend one of the
            // account's tries.
            if ((user + cells[password]).Contains('\ufffd'))
                throw new InputException($"Its line {skipped + parser.RawRow} is not UTF-8. Save it as CSV UTF-8.");
            users.Add(new(user, cells[password], null));
        }

        return users;
    }
}
