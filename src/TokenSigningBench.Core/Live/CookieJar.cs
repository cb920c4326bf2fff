using System.Globalization;

namespace TokenSigningBench.Core.Live;

/// <summary>
/// Cookies as a browser keeps them (RFC 6265). <see cref="System.Net.CookieContainer"/> withholds Secure cookies
/// from loopback HTTP and answers Keycloak's <c>Version=1</c> in a dialect that browsers do not speak.
/// </summary>
public sealed class CookieJar
{
    private readonly Dictionary<(string Domain, string Path, string Name), (string Value, bool HostOnly, bool Secure)> _cookies = [];

    /// <summary>Takes a browser's Cookie header, to be sent to that host alone.</summary>
    public static CookieJar FromHeader(string header, Uri origin)
    {
        var jar = new CookieJar();
        var pairs = header.Trim().StartsWith("cookie:", StringComparison.OrdinalIgnoreCase) ? header.Trim()["cookie:".Length..] : header;
        foreach (var pair in pairs.Split(';', StringSplitOptions.RemoveEmptyEntries))
            jar.Store(origin, $"{pair}; Path=/; Secure");
        return jar._cookies.Count > 0
            ? jar
            : throw new InputException(
                "The cookie is not of the form name=value. Copy the Cookie header of a request to the authorize endpoint."
            );
    }

    public void Store(Uri from, string setCookie)
    {
        var parts = setCookie.Split(';').Select(part => part.Split('=', 2, StringSplitOptions.TrimEntries)).ToList();
        string? Attribute(string name) =>
            parts.Skip(1).LastOrDefault(part => part[0].Equals(name, StringComparison.OrdinalIgnoreCase)) is { } found
                ? found.ElementAtOrDefault(1) ?? ""
                : null;

        var domain = Attribute("Domain")?.TrimStart('.').ToLowerInvariant();
        if (
            parts[0] is not [{ Length: > 0 } name, var value]
            || setCookie.Any(char.IsControl)
            || (domain is not null && !Covers(domain, from))
        )
        {
            return;
        }

        var key = (
            domain ?? from.Host,
            Attribute("Path") is ['/', ..] path ? path : from.AbsolutePath[..Math.Max(1, from.AbsolutePath.LastIndexOf('/'))],
            name
        );
        var isExpired = long.TryParse(Attribute("Max-Age"), CultureInfo.InvariantCulture, out var seconds)
            ? seconds <= 0
            : DateTimeOffset.TryParse(Attribute("Expires"), CultureInfo.InvariantCulture, DateTimeStyles.AssumeUniversal, out var end)
                && end < DateTimeOffset.UtcNow;
        if (isExpired)
            _cookies.Remove(key);
        else
            _cookies[key] = (value, domain is null, Attribute("Secure") is not null);
    }

    public string HeaderFor(Uri to) =>
        string.Join(
            "; ",
            from cookie in _cookies
            let path = cookie.Key.Path
            where
                (cookie.Value.HostOnly ? to.Host == cookie.Key.Domain : Covers(cookie.Key.Domain, to))
                && (to.AbsolutePath == path || to.AbsolutePath.StartsWith(path.TrimEnd('/') + '/', StringComparison.Ordinal))
                && (!cookie.Value.Secure || Trust.IsPrivate(to))
            orderby path.Length descending
            select $"{cookie.Key.Name}={cookie.Value.Value}"
        );

    private static bool Covers(string domain, Uri uri) => uri.Host == domain || uri.Host.EndsWith('.' + domain, StringComparison.Ordinal);
}
