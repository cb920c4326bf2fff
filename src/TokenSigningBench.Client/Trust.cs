namespace TokenSigningBench.Client;

/// <summary>
/// Where credentials may go: only to an origin that the user named, and never in the clear beyond this machine.
/// </summary>
public sealed class Trust(IEnumerable<Uri> named)
{
    private readonly HashSet<string> _origins = [.. named.Select(Origin)];

    /// <summary>The origins that may get credentials.</summary>
    public IReadOnlyList<string> PrivateOrigins => [.. _origins.Where(origin => IsPrivate(new(origin)))];

    public static string Origin(Uri uri) => uri.GetComponents(UriComponents.SchemeAndServer, UriFormat.UriEscaped);

    /// <summary>
    /// An address as messages show it: with no user information, and no query, which can hold codes and tokens.
    /// </summary>
    public static string Show(Uri uri)
    {
        // It is cut between segments, as half a secret could not be masked.
        const int Longest = 80;
        var path = uri.AbsolutePath;
        return Origin(uri) + (path.Length <= Longest ? path : path[..(path.LastIndexOf('/', Longest) + 1)] + "…");
    }

    public static bool IsPrivate(Uri uri) => uri.Scheme == Uri.UriSchemeHttps || uri.IsLoopback;

    public static Uri ParseHttp(string what, string text) =>
        Uri.TryCreate(text.Trim(), UriKind.Absolute, out var uri)
        && uri.Scheme is "http" or "https"
        && uri.UserInfo.Length == 0
            ? uri
            : throw new InputException(
                $"{what} must be an http or https address with no user name in it, such as https://login.example.com."
            );

    public bool IsNamed(Uri uri) => _origins.Contains(Origin(uri));

    public void Require(Uri uri)
    {
        if (!IsPrivate(uri))
        {
            throw new InputException(
                $"{Origin(uri)} is plain HTTP, and credentials are never sent over that except on loopback. Use https."
            );
        }
        if (!IsNamed(uri))
        {
            throw new InputException(
                $"The server wants credentials sent to {Origin(uri)}, which you did not name, so they were not sent. "
                    + $"If that is yours, add --allow-origin {Origin(uri)}"
            );
        }
    }
}
