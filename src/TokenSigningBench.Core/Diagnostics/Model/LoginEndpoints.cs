using System.Collections.Concurrent;
using System.Text.RegularExpressions;
using TokenSigningBench.Core.Diagnostics.Privacy;
using TokenSigningBench.Core.Servers;

namespace TokenSigningBench.Core.Diagnostics.Model;

/// <summary>Tells a login's requests from a server's other traffic.</summary>
/// <param name="discovered">The paths that the server's discovery document gives.</param>
/// <param name="named">The paths at which the user says that passwords are posted.</param>
public sealed partial class LoginEndpoints(IReadOnlyList<string> discovered, params IReadOnlyList<string> named)
{
    private const int MostKnown = 2000;

    private static readonly string[] Metadata =
    [
        "/.well-known/openid-configuration",
        .. ServerProfiles.All.Select(server => server.JwksPath),
    ];

    private readonly string[] _protocol = [.. discovered.Concat(ServerProfiles.All.SelectMany(server => server.LoginPaths)).Distinct()];

    // A server has few routes, and a large log millions of requests.
    private readonly ConcurrentDictionary<(string Method, string Path), (LoginStep? Step, string Route)> _known = [];

    /// <summary>The path as it may be printed. What the user typed needs no hiding.</summary>
    public string RouteOf(string path) => Know("POST", path).Route;

    /// <summary>Null for other traffic.</summary>
    /// <param name="path">With no query string.</param>
    public LoginStep? StepOf(string method, string path) => Know(method, path).Step;

    private (LoginStep? Step, string Route) Know(string method, string path)
    {
        if (_known.TryGetValue((method, path), out var known))
            return known;
        if (_known.Count >= MostKnown)
            _known.Clear();

        var step = Recognise(method, path);
        return _known[(method, path)] = (step, Named(path) ?? Redaction.Path(path));
    }

    private LoginStep? Recognise(string method, string path)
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
        if (Named(path) is not null || LoginPage().IsMatch(trimmed))
            return method == "GET" ? LoginStep.Page : LoginStep.Password;
        return Service().IsMatch(trimmed) ? LoginStep.Service : null;
    }

    private string? Named(string path) =>
        named
            .Select(each => $"/{each.Trim('/')}")
            .FirstOrDefault(each => each != "/" && $"/{path.Trim('/')}".EndsWith(each, StringComparison.OrdinalIgnoreCase));

    // Discovery does not name the application's own pages.
    [GeneratedRegex("/(?:log-?[io]n|sign-?in|login-actions/authenticate)(?:/index)?$", RegexOptions.IgnoreCase)]
    private static partial Regex LoginPage();

    [GeneratedRegex("/consent(?:/index)?$", RegexOptions.IgnoreCase)]
    private static partial Regex Consent();

    [GeneratedRegex("connect/(?:userinfo|(?:token/)?introspect|endsession|logout)$", RegexOptions.IgnoreCase)]
    private static partial Regex Service();
}
