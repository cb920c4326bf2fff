using System.Buffers.Text;
using System.Globalization;
using System.Security.Cryptography;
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
    private static readonly char[] Separators = [',', ';', '\t', '|'];

    public static RealmAccounts Read(string path, CancellationToken cancellation)
    {
        var isJson = File.ReadLines(path).Select(line => line.TrimStart()).FirstOrDefault(line => line.Length > 0) is ['{' or '[', ..];
        var accounts = isJson ? RealmAccounts.Read(path, cancellation) : new(ReadTable(path), []);
        return accounts with
        {
            Users = [.. accounts.Users.Where(user => !string.IsNullOrEmpty(user.Password)).DistinctBy(user => user.Name)],
        };
    }

    /// <summary>Every client may use every scenario, and is its own tokens' audience, which Keycloak's introspection demands.</summary>
    public static void MakeRealm(string path, int users, int clients, bool force)
    {
        if (Path.Exists(path) && !force)
            throw new InputException($"{path} exists, and may hold the only copy of its passwords. Name another file, or add --force.");

        static string Secret() => Base64Url.EncodeToString(RandomNumberGenerator.GetBytes(16));
        var realm = new
        {
            realm = "tsb",
            enabled = true,

            // Keycloak stops a login to ask for a missing name or address.
            users = Enumerable
                .Range(1, users)
                .Select(number => new
                {
                    username = $"user{number}",
                    enabled = true,
                    firstName = "Test",
                    lastName = "User",
                    email = $"user{number}@example.test",
                    emailVerified = true,
                    realmRoles = (string[])["default-roles-tsb"],
                    credentials = new[]
                    {
                        new
                        {
                            type = "password",
                            value = Secret(),
                            temporary = false,
                        },
                    },
                }),
            clients = Enumerable
                .Range(1, clients)
                .Select(number => new
                {
                    clientId = $"client{number}",
                    enabled = true,
                    protocol = "openid-connect",
                    publicClient = false,
                    secret = Secret(),
                    standardFlowEnabled = true,
                    serviceAccountsEnabled = true,
                    redirectUris = new[] { RealmClient.LoopbackRedirect },
                    protocolMappers = new[]
                    {
                        new
                        {
                            name = "audience",
                            protocol = "openid-connect",
                            protocolMapper = "oidc-audience-mapper",
                            config = new Dictionary<string, string>
                            {
                                ["included.client.audience"] = $"client{number}",
                                ["access.token.claim"] = "true",
                                ["introspection.token.claim"] = "true",
                            },
                        },
                    },
                }),
        };
        AtomicFile.Write(path, Json.Write(realm), ownerOnly: true);
    }

    // A header names the columns, and whatever is above it is a title. With no header they are the first two.
    private static List<RealmUser> ReadTable(string path)
    {
        var start = File.ReadLines(path).Take(20).Where(line => !line.StartsWith("sep=", StringComparison.Ordinal)).ToList();
        var separator = Separators.MaxBy(candidate => start.Count(line => line.Contains(candidate)));
        using var parser = new CsvParser(
            new StreamReader(path),
            new CsvConfiguration(CultureInfo.InvariantCulture) { Delimiter = $"{separator}", BadDataFound = null }
        );
        List<RealmUser> users = [];
        var (name, password, hasHeader) = (0, 1, false);
        while (parser.Read())
        {
            var cells = parser.Record!;
            var columns = (Array.FindIndex(cells, UserHeader().IsMatch), Array.FindIndex(cells, PasswordHeader().IsMatch));
            if (!hasHeader && parser.Row <= 20 && columns is (not -1, not -1))
            {
                ((name, password), hasHeader) = (columns, true);
                users.Clear();
            }
            else if (cells.Length > Math.Max(name, password) && cells[name].Trim() is { Length: > 0 } user)
            {
                // A legacy code page would turn a password into a wrong one, and spend one of the account's tries.
                users.Add(
                    !(user + cells[password]).Contains('\ufffd')
                        ? new(user, cells[password], null)
                        : throw new InputException($"{path}, line {parser.RawRow}, is not UTF-8. Save it as CSV UTF-8.")
                );
            }
        }

        return users;
    }

    [GeneratedRegex(@"^\s*(?:user[ _]?(?:name)?|login|e-?mail)\s*$", RegexOptions.IgnoreCase)]
    private static partial Regex UserHeader();

    [GeneratedRegex(@"^\s*(?:password|pass|pwd)\s*$", RegexOptions.IgnoreCase)]
    private static partial Regex PasswordHeader();
}
