using System.Globalization;
using System.Net;
using System.Text.RegularExpressions;

namespace TokenSigningBench.Client;

/// <summary>
/// Cookies as a browser keeps them (RFC 6265). <see cref="CookieContainer"/> decides their scope and expiry; each
/// comment below names a way in which it is not a browser.
/// </summary>
public sealed partial class CookieJar
{
    private readonly CookieContainer _cookies = new(
        capacity: 3000,
        perDomainCapacity: 3000,
        maxCookieSize: int.MaxValue
    );

    /// <summary>Takes a browser's Cookie header, to be sent to that host alone.</summary>
    public static CookieJar FromHeader(string header, Uri origin)
    {
        var jar = new CookieJar();
        var pairs = header.Trim().StartsWith("cookie:", StringComparison.OrdinalIgnoreCase)
            ? header.Trim()["cookie:".Length..]
            : header;
        foreach (var pair in pairs.Split(';'))
            jar.Store(origin, $"{pair}; Path=/; Secure");
        return jar._cookies.Count > 0
            ? jar
            : throw new InputException(
                "The cookie is not of the form name=value. "
                    + "Copy the Cookie header of a request to the authorize endpoint."
            );
    }

    /// <summary>Each cookie that could be a session, as name=value, so that a new or changed one shows.</summary>
    public HashSet<string> Pairs() =>
        [
            .. _cookies
                .GetAllCookies()
                .Where(cookie => cookie.Value.Length > 0 && !NoSession().IsMatch(cookie.Name))
                .Select(cookie => $"{cookie.Name}={cookie.Value}"),
        ];

    public void Store(Uri from, string setCookie)
    {
        var parts = setCookie.Split(';');
        if (
            parts[0].Split('=', 2, StringSplitOptions.TrimEntries) is not [not "" and var name, var value]
            || setCookie.Any(char.IsControl)
        )
        {
            return;
        }

        // It takes a comma for the start of another cookie, so it is given the name and value escaped.
        var pair = $"{Uri.EscapeDataString(name)}={Uri.EscapeDataString(value)}";
        try
        {
            _cookies.SetCookies(from, string.Join(';', parts.Skip(1).Where(IsUsable).Prepend(pair)));
        }
        catch (CookieException)
        {
            // The cookie is for another domain, which a browser ignores.
        }
    }

    public string HeaderFor(Uri to)
    {
        // It withholds Secure cookies from loopback HTTP, where Keycloak sets them.
        var address = Trust.IsPrivate(to) ? new UriBuilder(to) { Scheme = Uri.UriSchemeHttps }.Uri : to;
        return Uri.UnescapeDataString(_cookies.GetCookieHeader(address));
    }

    // It answers Keycloak's Version=1 in the dialect of RFC 2109, and drops a whole cookie for one attribute that it
    // cannot read.
    private static bool IsUsable(string attribute) =>
        attribute.ToLowerInvariant().Split('=', 2, StringSplitOptions.TrimEntries) switch
        {
            ["secure", ..] or ["domain", _] or ["path", ['/', ..]] => true,
            ["max-age", var seconds] => int.TryParse(seconds, CultureInfo.InvariantCulture, out _),
            ["expires", var date] => DateTime.TryParse(date, CultureInfo.InvariantCulture, out _),
            _ => false,
        };

    // Load balancers, bot filters, anti-forgery and one-time messages set these whoever asks.
    [GeneratedRegex(
        "[cx]srf|forgery|TempData|flash|affinity|^AWSALB|^__cf|^_cf|^BIGip|^GCLB|^route$|^SERVERID|INGRESSCOOKIE|Correlation|Nonce|TwoFactor",
        RegexOptions.IgnoreCase
    )]
    private static partial Regex NoSession();
}
