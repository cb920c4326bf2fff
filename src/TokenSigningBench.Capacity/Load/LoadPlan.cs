using System.Text.Json;
using TokenSigningBench.Audit.Inputs;
using TokenSigningBench.Client;
using TokenSigningBench.Common.Text;

namespace TokenSigningBench.Capacity.Load;

/// <summary>One step of load, and how it is told to the k6 script.</summary>
public sealed record LoadPlan(
    string Scenario,
    LoginSettings Login,
    IReadOnlyList<RealmUser> Users,
    IReadOnlyList<RealmClient> Clients
)
{
    // Secrets reach k6 in its environment, never on disk. Windows allows a variable 32,767 characters, and macOS a
    // megabyte in all.
    private const int PieceLength = 30_000,
        MostAccounts = 5000;

    // The default encoder writes ASCII, so a piece cannot end inside a character.
    private static readonly JsonSerializerOptions Compact = new(Json.Options) { WriteIndented = false, Encoder = null };

    public required double PerSecond { get; init; }

    public required double DurationMs { get; init; }

    public required double WarmUpMs { get; init; }

    public required int Vus { get; init; }

    /// <summary>How many of the first users have logged in already, and so may be under way twice at once.</summary>
    public int CheckedUsers { get; init; }

    /// <summary>Each step is reported against it.</summary>
    public double? TargetP95Ms { get; init; }

    /// <summary>
    /// The highest rate that holds the target is searched for, starting from <see cref="PerSecond"/>.
    /// </summary>
    public bool FindsMax { get; init; }

    public int? ServerCores { get; init; }

    /// <summary>
    /// The longest delay that makes arrivals random. It must fit in the warm-up, and ties up about a quarter of the
    /// virtual users.
    /// </summary>
    public double JitterMs => Math.Min(Math.Min(15_000, WarmUpMs), 1000 * Vus / 2.0 / PerSecond);

    public string Config(Provider? provider) =>
        Json.Write(
            new
            {
                Scenario,
                PerSecond,
                DurationMs,
                WarmUpMs,
                JitterMs,
                Vus,
                CheckedUsers,
                Authorize = provider?.Authorize?.AbsoluteUri,
                Token = provider?.Token?.AbsoluteUri,
                UserInfo = provider?.UserInfo?.AbsoluteUri,
                Introspection = provider?.Introspection?.AbsoluteUri,
                SecretInBody = provider?.PrefersSecretInBody,
                Plain = Login.PlainAddress is { } address ? new { Address = address.AbsoluteUri, Login.Flow } : null,
                Script = Login.ScriptAddress?.AbsoluteUri,
                UserFields = PlainLogin.UserFieldsOf(Login),
                Origins = Login.Trust.PrivateOrigins,
                Login.Scope,
                Login.UserField,
                Login.PasswordField,
            }
        );

    public IEnumerable<KeyValuePair<string, string>> Secrets()
    {
        var users = Users.Select(user => new { user.Name, user.Password });
        var clients = Clients.Select(client => new
        {
            client.Id,
            client.Secret,
            RedirectUri = client.RedirectUris.ElementAtOrDefault(0),
        });
        var pieces = JsonSerializer
            .Serialize(
                new
                {
                    users,
                    clients,
                    Totp = Login.Codes?.ForScript,
                },
                Compact
            )
            .Chunk(PieceLength);
        return pieces.Select((piece, index) => KeyValuePair.Create($"TSB_ACCOUNTS_{index}", new string(piece)));
    }

    /// <summary>As many as fit, evenly spaced, so that they still reach every part of the server's tables.</summary>
    public static IReadOnlyList<T> Sample<T>(IReadOnlyList<T> accounts) =>
        accounts.Count <= MostAccounts
            ? accounts
            :
            [
                .. Enumerable
                    .Range(0, MostAccounts)
                    .Select(i => accounts[(int)((long)i * accounts.Count / MostAccounts)]),
            ];
}
