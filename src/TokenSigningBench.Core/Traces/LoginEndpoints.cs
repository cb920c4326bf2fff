using System.Text.RegularExpressions;
using TokenSigningBench.Core.Servers;

namespace TokenSigningBench.Core.Traces;

/// <summary>Tells a login's requests from a server's other traffic.</summary>
/// <param name="discovered">The paths that the server's discovery document gives.</param>
public sealed partial class LoginEndpoints(IReadOnlyList<string> discovered)
{
    private static readonly string[] Metadata =
    [
        "/.well-known/openid-configuration",
        .. ServerProfiles.All.Select(server => server.JwksPath),
    ];

    private readonly string[] _protocol = [.. discovered.Concat(ServerProfiles.All.SelectMany(server => server.LoginPaths)).Distinct()];

    /// <summary>Null for other traffic.</summary>
    /// <param name="path">With no query string.</param>
    public LoginStep? StepOf(string method, string path)
    {
        var trimmed = path.TrimEnd('/');
        bool EndsWithAny(string[] known) => Array.Exists(known, ending => trimmed.EndsWith(ending, StringComparison.OrdinalIgnoreCase));

        if (method is not ("GET" or "POST"))
            return null;
        if (EndsWithAny(Metadata))
            return LoginStep.Metadata;
        if (EndsWithAny(_protocol))
        {
            return trimmed.Split('/')[^1].ToLowerInvariant() switch
            {
                "par" or "request" => LoginStep.Push,
                "callback" => LoginStep.Callback,
                "authorize" or "auth" => LoginStep.Authorize,
                _ => method == "GET" ? LoginStep.Authorize : LoginStep.Token,
            };
        }

        if (Consent().IsMatch(trimmed))
            return LoginStep.Consent;
        if (LoginPage().IsMatch(trimmed))
            return method == "GET" ? LoginStep.Page : LoginStep.Password;
        return Service().IsMatch(trimmed) ? LoginStep.Service : null;
    }

    // Discovery does not name the application's own pages.
    [GeneratedRegex("/(?:log-?[io]n|sign-?in|login-actions/authenticate)(?:/index)?$", RegexOptions.IgnoreCase)]
    private static partial Regex LoginPage();

    [GeneratedRegex("/consent(?:/index)?$", RegexOptions.IgnoreCase)]
    private static partial Regex Consent();

    [GeneratedRegex("connect/(?:userinfo|(?:token/)?introspect|endsession|logout)$", RegexOptions.IgnoreCase)]
    private static partial Regex Service();
}
