using System.Globalization;
using System.Text.RegularExpressions;
using TokenSigningBench.Core.Traces;

namespace TokenSigningBench.Core.Evidence.Exports;

/// <summary>A span of OpenTelemetry, whichever system exported it.</summary>
internal sealed partial record ExportedSpan(string TraceId, string Id, string? ParentId, DateTimeOffset Start, double Ms)
{
    private const int LongestStatement = 8192;

    // Their statements are commands with keys, which may be users' names.
    private static readonly string[] Caches = ["redis", "memcached", "infinispan", "valkey"];

    /// <summary>Set for an HTTP request that a server received.</summary>
    public ReportedRequest? Received { get; private init; }

    /// <summary>Null for a span that only marks a step in the server's code.</summary>
    public SpanKind? Kind { get; private init; }

    /// <summary>A raw statement, or what may be printed of the party called.</summary>
    public string? Subject { get; private init; }

    /// <summary>Its name, if that is a method's. Other names may hold anything.</summary>
    public string? Method { get; private init; }

    /// <summary>Reads its meaning from OpenTelemetry's semantic conventions, the stable ones first and then the older.</summary>
    /// <param name="role">"server", "client" or another kind.</param>
    public ExportedSpan Describe(string name, string? role, IReadOnlyDictionary<string, string> attributes)
    {
        string? Find(params string[] keys) => keys.Select(attributes.GetValueOrDefault).FirstOrDefault(value => value is not null);

        var url = Find("url.full", "http.url");
        if (role == "server" && Find("http.request.method", "http.method") is { } method)
        {
            var path = Find("url.path", "http.target") ?? (Uri.TryCreate(url, UriKind.Absolute, out var parsed) ? parsed.AbsolutePath : "");
            var hasStatus = int.TryParse(
                Find("http.response.status_code", "http.status_code"),
                CultureInfo.InvariantCulture,
                out var status
            );
            return this with { Received = new(method, path.Split('?')[0], Start, Ms, hasStatus ? status : null, () => []) };
        }

        var system = Find("db.system.name", "db.system");
        if (Array.Find(Caches, cache => cache == system) is { } known)
            return this with { Kind = SpanKind.OutgoingCall, Subject = known };

        var sql = Find("db.query.text", "db.statement");
        if (system is not null || sql is not null)
            return this with { Kind = SpanKind.Query, Subject = sql?[..Math.Min(sql.Length, LongestStatement)] };

        if (role is "client" or "producer")
        {
            var host = Find("server.address", "net.peer.name");
            return this with { Kind = SpanKind.OutgoingCall, Subject = Spans.Target(url ?? (host is null ? null : $"tcp://{host}")) };
        }

        // Keycloak names a span by its class and method, and its hashes' classes alike.
        var isHash = name.Contains("PasswordHashProvider.", StringComparison.Ordinal);
        return this with { Kind = isHash ? SpanKind.PasswordHash : null, Method = MethodName().IsMatch(name) ? name : null };
    }

    // A type of two words or more, as a person's first name is one.
    [GeneratedRegex(@"^[A-Z][A-Za-z0-9]{1,40}[A-Z][a-z][A-Za-z0-9]{0,40}\.[A-Za-z][A-Za-z0-9]{0,60}\z")]
    private static partial Regex MethodName();
}
