using TokenSigningBench.Core.Inputs;
using TokenSigningBench.Core.Live;
using TokenSigningBench.Core.Text;

namespace TokenSigningBench.Core.Load;

/// <summary>One step of load, and how it is told to the k6 script.</summary>
public sealed record LoadPlan(
    string Scenario,
    Provider Provider,
    LoginSettings Login,
    double PerSecond,
    double DurationMs,
    double WarmUpMs,
    int Vus
)
{
    // Secrets reach k6 in its environment, never on disk. Windows allows a variable 32,767 characters, and macOS a megabyte in all.
    private const int PieceLength = 30_000,
        MostAccounts = 5000;

    public required IReadOnlyList<RealmUser> Users { get; init; }

    public required IReadOnlyList<RealmClient> Clients { get; init; }

    /// <summary>
    /// The longest delay that makes arrivals random. It must fit in the warm-up, and ties up about a quarter of the virtual
    /// users.
    /// </summary>
    public double JitterMs => Math.Min(Math.Min(15_000, WarmUpMs), 1000 * Vus / 2.0 / PerSecond);

    public string Config =>
        Json.Write(
            new
            {
                Scenario,
                PerSecond,
                DurationMs,
                WarmUpMs,
                JitterMs,
                Vus,
                Authorize = Provider.Authorize?.AbsoluteUri,
                Token = Provider.Token?.AbsoluteUri,
                UserInfo = Provider.UserInfo?.AbsoluteUri,
                Introspection = Provider.Introspection?.AbsoluteUri,
                SecretInBody = Provider.PrefersSecretInBody,
                Origins = Login.Trust.PrivateOrigins,
                Login.Scope,
                Login.UserField,
                Login.PasswordField,
            }
        );

    public IEnumerable<KeyValuePair<string, string>> Secrets
    {
        get
        {
            // The default encoder writes ASCII, so a piece cannot end inside a character.
            var text = System.Text.Json.JsonSerializer.Serialize(
                new
                {
                    users = Users.Select(user => new { user.Name, user.Password }),
                    clients = Clients.Select(client => new
                    {
                        client.Id,
                        client.Secret,
                        RedirectUri = client.RedirectUris is [var uri, ..] ? uri : null,
                    }),
                },
                Compact
            );
            return text.Chunk(PieceLength).Select((piece, index) => KeyValuePair.Create($"TSB_ACCOUNTS_{index}", new string(piece)));
        }
    }

    private static System.Text.Json.JsonSerializerOptions Compact { get; } = new(Json.Options) { WriteIndented = false, Encoder = null };

    /// <summary>As many as fit, evenly spaced, so that they still reach every part of the server's tables.</summary>
    public static IReadOnlyList<T> Sample<T>(IReadOnlyList<T> accounts) =>
        accounts.Count <= MostAccounts
            ? accounts
            : [.. Enumerable.Range(0, MostAccounts).Select(i => accounts[(int)((long)i * accounts.Count / MostAccounts)])];
}
