using System.Text.RegularExpressions;
using TokenSigningBench.Core.Servers;

namespace TokenSigningBench.Core.Traces;

/// <summary>Tells a login's requests from a server's other traffic.</summary>
/// <param name="discovered">The paths that the server's discovery document gives.</param>
public sealed partial class LoginEndpoints(IReadOnlyList<string> discovered)
{
    private const int AuthorizeOrder = 1;
    private const int PageOrder = 2;
    private const int FormOrder = 3;
    private const int TokenOrder = 5;

    private static readonly string[] Usual = [.. ServerProfiles.All.SelectMany(server => server.LoginPaths).Distinct()];
    private static readonly string[] Metadata =
    [
        "/.well-known/openid-configuration",
        .. ServerProfiles.All.Select(server => server.JwksPath),
    ];

    public bool Includes(string path)
    {
        var trimmed = path.TrimEnd('/');
        return LoginPage().IsMatch(trimmed)
            || discovered.Concat(Usual).Any(known => trimmed.EndsWith(known, StringComparison.OrdinalIgnoreCase));
    }

    /// <summary>Whether an endpoint is where a person posts a password.</summary>
    public static bool IsLoginForm(string endpoint) =>
        endpoint.StartsWith("POST ", StringComparison.Ordinal) && LoginPage().IsMatch(endpoint);

    /// <summary>Among a login's requests: one that posts a page's form, whatever its address.</summary>
    public static bool PostsForm(string endpoint) => Order(endpoint) == FormOrder;

    public static bool TakesPassword(string endpoint) =>
        PostsForm(endpoint) && !endpoint.Contains("consent", StringComparison.OrdinalIgnoreCase);

    /// <summary>Whether a path is that of discovery or of the JWKS.</summary>
    public static bool IsMetadata(string path) => Array.Exists(Metadata, known => path.EndsWith(known, StringComparison.OrdinalIgnoreCase));

    /// <summary>One that only shows a page, as a monitor's request does.</summary>
    public static bool ShowsPage(string endpoint) => Order(endpoint) == PageOrder;

    public static bool IsAuthorize(string endpoint) => Order(endpoint) == AuthorizeOrder;

    public static bool IsToken(string endpoint) => Order(endpoint) == TokenOrder;

    /// <summary>Where an endpoint comes in a login. A watch can begin in the middle of one, so times do not tell.</summary>
    public static int Order(string endpoint) =>
        endpoint.Split('/')[^1].ToLowerInvariant() switch
        {
            "par" or "request" => 0,
            "authorize" or "auth" => AuthorizeOrder,
            "callback" => 4,
            "token" => TokenOrder,
            _ => endpoint.StartsWith("GET ", StringComparison.Ordinal) ? PageOrder : FormOrder,
        };

    // Discovery does not name the application's own pages.
    [GeneratedRegex("/(?:log-?[io]n|sign-?in|consent|login-actions/authenticate)(?:/index)?/?$", RegexOptions.IgnoreCase)]
    private static partial Regex LoginPage();
}
