using System.Net;
using System.Text;
using TokenSigningBench.Audit.Inputs;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Crypto.Servers;

namespace TokenSigningBench.Client;

/// <summary>The client and the user to log in as.</summary>
public sealed record LoginSettings
{
    public required Trust Trust { get; init; }

    /// <summary>Where a plain login begins. Null for OpenID Connect.</summary>
    public Uri? PlainAddress { get; init; }

    /// <summary>Empty for a plain login.</summary>
    public string ClientId { get; init; } = "";

    public string? ClientSecret { get; init; }

    /// <summary>Exactly as it was registered. Null where there is only a client to time.</summary>
    public string? RedirectUri { get; init; }

    public string? Scope { get; init; }

    public string ResponseType { get; init; } = "code";

    public string? ResponseMode { get; init; }

    public string? User { get; init; }

    public string? Password { get; init; }

    /// <summary>
    /// The users for logins that are made at once, of whom <see cref="User"/> is the first. Empty if there is only one.
    /// </summary>
    public IReadOnlyList<RealmUser> Accounts { get; init; } = [];

    /// <summary>For a second factor. All of the users share its secret.</summary>
    public OneTimeCodes? Codes { get; init; }

    /// <summary>
    /// Where a page's script posts the password as JSON, before the code flow runs with the cookie that it gets.
    /// </summary>
    public Uri? ScriptAddress { get; init; }

    /// <summary>Many logins will be made at once, so none can wait for a person or for a new code.</summary>
    public bool IsLoad { get; init; }

    /// <summary>A browser's Cookie header, in place of a user and password.</summary>
    public string? Cookie { get; init; }

    public string? UserField { get; init; }

    public string? PasswordField { get; init; }

    public bool HasLogin => Password is not null || Cookie is not null;

    public ClientProtocol Protocol { get; init; } = new();

    public bool UsesBrowser => HasLogin && !Protocol.UsesPasswordGrant;

    /// <summary>The response type or the grant, as one of the <see cref="Flows"/>.</summary>
    public string Flow =>
        PlainAddress is not null ? Protocol.Flow ?? Flows.Form
        : UsesBrowser ? ResponseType
        : HasLogin ? Flows.Password
        : Scenarios.ClientCredentials;

    /// <summary>The kind of request that it makes, as one of the <see cref="Scenarios"/>.</summary>
    public string Scenario => HasLogin ? Scenarios.Login : Scenarios.ClientCredentials;

    /// <summary>
    /// The client's id and secret for HTTP Basic (RFC 6749, section 2.3.1); null if it has no secret.
    /// </summary>
    internal string? BasicCredentials =>
        ClientSecret is null
            ? null
            : Convert.ToBase64String(
                Encoding.UTF8.GetBytes($"{WebUtility.UrlEncode(ClientId)}:{WebUtility.UrlEncode(ClientSecret)}")
            );

    /// <summary>The cookies with which a login begins.</summary>
    public CookieJar NewSession(Uri address) => Cookie is null ? new() : CookieJar.FromHeader(Cookie, address);

    /// <summary>The same settings for another client and user.</summary>
    public LoginSettings For(RealmClient client, RealmUser? user) =>
        this with
        {
            ClientId = client.Id,
            ClientSecret = client.Secret,
            RedirectUri = client.RedirectUris.ElementAtOrDefault(0),
            User = user?.Name,
            Password = user?.Password,
        };

    /// <summary>The same for one of several visitors, who has an account alone if there are enough.</summary>
    public LoginSettings ForVisitor(int number) =>
        Accounts.Count > 0 && Accounts[number % Accounts.Count] is var user
            ? this with
            {
                User = user.Name,
                Password = user.Password,
            }
            : this;

    public bool SharesAccounts(int atOnce) => Password is not null && atOnce > Math.Max(1, Accounts.Count);

    /// <summary>What to say when a password that has just worked is refused.</summary>
    public static string NeedsAccounts(string option) =>
        "A password that had just worked was refused while several logins shared its account, as Keycloak's "
        + $"brute-force detection does. Give more accounts, one for each login at once, with {option} FILE.";

    /// <summary>What to do about a login that a program cannot get through.</summary>
    public string WayRound =>
        Cookie is not null ? "The cookie is not a live session. Copy it again."
        : IsLoad ? "For load, use test users who are not asked for that."
        : PlainAddress is null
            ? "Log in with a browser, and give its Cookie header with --cookie-env NAME in place of the user, "
                + "the password and any code. That times authorize with its session."
        : WithoutUs;

    public const string WithoutUs =
        "To time such a login, run tsb diagnose --pid ID while people log in, "
        + "or save one from a browser as a HAR and run tsb diagnose FILE.";

    /// <summary>A record would print its secrets.</summary>
    public override string ToString() => nameof(LoginSettings);

    public bool IsRedirectUri(Uri uri)
    {
        const UriComponents UpToPath = UriComponents.SchemeAndServer | UriComponents.Path;
        return RedirectUri is not null
            && Uri.Compare(uri, new(RedirectUri), UpToPath, UriFormat.Unescaped, StringComparison.Ordinal) == 0;
    }

    /// <summary>Takes our secrets out of something that the server sent: it may repeat what it was sent.</summary>
    public string Mask(string text)
    {
        var cookieValues = (Cookie ?? "")
            .Split(';')
            .Select(pair => pair.Split('=', 2)[^1].Trim())
            .Where(value => value.Length > 3);
        return SecretMask.Apply(text, [Password, ClientSecret, BasicCredentials?.TrimEnd('='), .. cookieValues]);
    }

    /// <summary>An address that the server chose, made safe to print.</summary>
    public string Show(Uri uri) => Mask(Trust.Show(uri));

    /// <summary>The server's own words, made safe to print.</summary>
    public string Quote(string text)
    {
        var words = string.Join(
            ' ',
            SecretMask
                .Apply(Mask(text), [User?.Length > 3 ? User : null])
                .Split((char[]?)null, StringSplitOptions.RemoveEmptyEntries)
                .Select(Format.Shorten)
        );
        return $"\"{(words.Length <= 240 ? words : words[..240] + "…")}\"";
    }
}
