using System.Text.RegularExpressions;

namespace TokenSigningBench.Diagnostics.Privacy;

/// <summary>
/// Makes a server's SQL and URLs fit to print. Each keeps only what it knows to be safe, and writes … for the rest.
/// </summary>
internal static partial class Redaction
{
    private const string Hidden = "…";
    private const int MaxSegments = 8;

    private static readonly HashSet<string> Vocabulary = WordSet.Of(
        "access_token account accounts applications auth authenticate authorization authorize callback "
            + "certificates certs challenge check checksession claims clients consent decrypt device "
            + "deviceauthorization encrypt endsession entitlements external home externallogin groups health "
            + "identity index introspect introspection jwks jwks.json keys log-in log-on login login-actions "
            + "loginwith2fa logon logout lookup manage me memberof members mfa openid-configuration openid-connect "
            + "organizations par permissions profile protocol realms refresh request register revocation "
            + "revoke roles scopes search secrets send session sessions sign sign-in signin signin-oidc signout "
            + "siteverify status tenants token tokens transit unwrapkey userinfo users validate verify wrapkey"
    );

    /// <summary>
    /// One line of at most 160 characters, such as <c>SELECT … FROM "Orders" WHERE Id = …</c>, with no literal or
    /// comment.
    /// </summary>
    public static string Sql(string commandText) => SqlOutline.Write(commandText);

    /// <summary>
    /// A key that is equal for statements that differ only in literals, parameter names, comments or layout.
    /// </summary>
    public static string SqlShape(string commandText) => SqlFingerprint.Of(commandText);

    internal static bool IsWellKnown(string word) => Vocabulary.Contains(word);

    /// <summary>
    /// Keeps generic prefixes and well-known words: <c>/api/users/…/roles</c>. Any other word may be a name or a
    /// secret.
    /// </summary>
    public static string Path(string path) => Path(path, Vocabulary.Contains);

    /// <summary>
    /// The same for one of the server's own routes, which keeps ordinary words too, so that its owner can tell which it
    /// is.
    /// </summary>
    public static string PostedPath(string path) =>
        Path(path, word => Vocabulary.Contains(word) || MessageMask.IsOrdinary(word));

    private static string Path(string path, Func<string, bool> isKnown)
    {
        var segments = path.Split(['?', '#'], 2)[0].Split('/', StringSplitOptions.RemoveEmptyEntries);

        List<string> kept = [];
        foreach (var (index, segment) in segments.Take(MaxSegments + 1).Index())
        {
            var isSafe = GenericPrefix().IsMatch(segment) || isKnown(segment);
            if (isSafe && index < MaxSegments)
                kept.Add(segment);
            else if (kept is not [.., Hidden])
                kept.Add(Hidden);
        }

        return "/" + string.Join('/', kept);
    }

    /// <summary>The host, the port and <see cref="Path(string)"/>, with no user information.</summary>
    /// <param name="authority">As in a URL: <c>[user[:password]@]host[:port]</c>.</param>
    public static string Url(string authority, string path)
    {
        var match = Authority().Match(authority);

        // The first word says which service it is, and a later one may be whom it was asked about.
        var first = path.Split('/', '?', '#').FirstOrDefault(word => word.Length > 0 && !GenericPrefix().IsMatch(word));
        return (match.Success ? match.Groups["host"].Value : Hidden)
            + Path(path, word => Vocabulary.Contains(word) || (word == first && MessageMask.IsOrdinary(word)));
    }

    [GeneratedRegex(
        @"^(?:api|rest|connect|oauth2?|oidc|\.well-known|v[0-9]{1,2}(?:\.[0-9])?)\z",
        RegexOptions.IgnoreCase
    )]
    private static partial Regex GenericPrefix();

    [GeneratedRegex(@"^(?:[^/?#]*@)?(?<host>(?:[\w.-]{1,253}|\[[0-9A-Fa-f:.]{2,45}\])(?::[0-9]{1,5})?)\z")]
    private static partial Regex Authority();
}
