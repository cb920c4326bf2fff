using System.IO.Enumeration;
using System.Runtime.InteropServices;
using TokenSigningBench.Diagnostics.Model;
using TokenSigningBench.Diagnostics.Privacy;

namespace TokenSigningBench.Diagnostics.Counting;

/// <summary>Tells a login's requests from a server's other traffic, by Data/steps.yaml.</summary>
/// <param name="named">The paths at which the user says that passwords are posted.</param>
/// <param name="discovered">The paths that the server's discovery document gives.</param>
public sealed class Steps(IReadOnlyList<string> named, params IReadOnlyList<(string Path, StepKind Kind)> discovered)
{
    private const int MostRemembered = 10_000;
    private const int MostSteps = 200;

    private readonly Route[] _routes =
    [
        .. named.Select(path => new Route(
            path,
            new() { Kind = StepKind.Password, Success = SuccessReply.Either },
            IsNamed: true
        )),
        .. discovered.Select(each => new Route(each.Path, new() { Kind = each.Kind })),
        .. Servers
            .SelectMany(server => server.Steps)
            .SelectMany(row => row.Paths, (row, path) => new Route(path, row))
            .OrderByDescending(route => route.Words.Length),
    ];

    // A server has few routes, and a large log millions of requests.
    private readonly Dictionary<(string Method, string Path), Step?> _remembered = [];

    // ASP.NET Core's routes ignore case, so the first spelling stands for all.
    private readonly Dictionary<string, Step> _byEndpoint = new(StringComparer.OrdinalIgnoreCase);

    public static IReadOnlyList<ServerSteps> Servers { get; } = DataFile.Read<ServerSteps[]>("steps.yaml");

    /// <summary>Null for other traffic.</summary>
    /// <param name="path">With no query string.</param>
    public Step? Find(string method, string path)
    {
        lock (_remembered)
        {
            if (_remembered.TryGetValue((method, path), out var known))
                return known;
            if (_remembered.Count == MostRemembered)
                _remembered.Clear();
            return _remembered[(method, path)] = method is "GET" or "POST" ? Recognise(method, path) : null;
        }
    }

    private Step? Recognise(string method, string path)
    {
        var words = path.Split('/', StringSplitOptions.RemoveEmptyEntries);
        if (Array.Find(_routes, route => route.Fits(method, words)) is not { } found)
            return null;

        var kind = (found.Row.Kind, method) switch
        {
            (StepKind.Password, "GET") => StepKind.Form,
            (StepKind.SecondFactor, "GET") => StepKind.SecondFactorForm,
            _ => found.Row.Kind,
        };
        var prefix =
            _byEndpoint.Count < MostSteps && !found.IsNamed
                ? Redaction.Path(string.Join('/', words[..^found.Words.Length]))
                : "";
        var ending = found.Words.Zip(
            words[^found.Words.Length..],
            (word, seen) => word.EndsWith('*') ? word.Replace('*', '…') : seen
        );
        var endpoint =
            $"{method} {prefix.TrimEnd('/')}/{string.Join('/', _byEndpoint.Count < MostSteps ? ending : found.Words)}";
        var success = method == "POST" ? found.Row.Success : SuccessReply.Any;
        return CollectionsMarshal.GetValueRefOrAddDefault(_byEndpoint, endpoint, out _) ??= new(
            endpoint,
            kind,
            success
        );
    }

    /// <param name="IsNamed">What the user typed needs no hiding.</param>
    private sealed record Route(string Path, StepRow Row, bool IsNamed = false)
    {
        public string[] Words { get; } = Path.TrimStart('^').Split('/', StringSplitOptions.RemoveEmptyEntries);

        public bool Fits(string method, string[] words)
        {
            var skipped = words.Length - Words.Length;
            if (Words.Length == 0 || skipped < 0 || (skipped > 0 && Path[0] == '^') || (Row.Method ?? method) != method)
                return false;
            for (var at = Words.Length - 1; at >= 0; at--)
            {
                if (!Matches(Words[at], words[skipped + at]))
                    return false;
            }
            return true;
        }

        // A word with a dot is a file, such as signin-background.jpg.
        private static bool Matches(string pattern, string word) =>
            pattern.EndsWith('*')
                ? !word.Contains('.', StringComparison.Ordinal) && FileSystemName.MatchesSimpleExpression(pattern, word)
                : pattern.Equals(word, StringComparison.OrdinalIgnoreCase);
    }
}

public sealed class ServerSteps
{
    public required string Server { get; init; }

    public required string Source { get; init; }

    public required StepRow[] Steps { get; init; }
}

public sealed class StepRow
{
    public StepKind Kind { get; init; }

    public string? Method { get; init; }

    public SuccessReply Success { get; init; }

    public string[] Paths { get; init; } = [];
}
