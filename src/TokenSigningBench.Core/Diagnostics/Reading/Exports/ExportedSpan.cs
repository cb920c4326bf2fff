using System.Globalization;
using System.Text.RegularExpressions;
using TokenSigningBench.Core.Diagnostics.Model;

namespace TokenSigningBench.Core.Diagnostics.Reading.Exports;

/// <summary>A span of OpenTelemetry, whichever system exported it.</summary>
internal sealed partial record ExportedSpan(string TraceId, string Id, string? ParentId, DateTimeOffset Start, double Ms)
{
    /// <summary>Where a format has no field for a span's status, it is this attribute.</summary>
    public const string StatusTag = "otel.status_code";
    public const string ErrorStatus = "ERROR";

    private const int LongestStatement = 8192;

    // The names that .NET 9's networking, Npgsql, MySqlConnector and Quarkus's JDBC give their spans of setting up a connection.
    private static readonly (Regex Name, SpanKind Kind, string Detail)[] SetUps =
    [
        (new("^DNS (?:reverse )?lookup"), SpanKind.Network, Details.Dns),
        (new("^TLS (?:client )?handshake"), SpanKind.Network, Details.Tls),
        (new("^(?:socket connect|HTTP (?:wait_for_connection|connection_setup)|CONNECT(?: |$))"), SpanKind.Network, Details.Connecting),
        (new(@"^Open$|\.getConnection$"), SpanKind.ConnectionWait, Details.Database),
    ];

    // Their statements are commands with keys, which may be users' names.
    private static readonly string[] Caches = ["redis", "memcached", "infinispan", "valkey"];

    private delegate string? Finder(params ReadOnlySpan<string> keys);

    public string? User { get; private init; }

    public bool IsArgon2 => Kind == SpanKind.PasswordHash && Method?.StartsWith("Argon2", StringComparison.Ordinal) == true;

    public bool IsKeycloak { get; private init; }

    /// <summary>One of <see cref="Details"/>.</summary>
    public string? Detail { get; private init; }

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
        string? Find(params ReadOnlySpan<string> keys)
        {
            foreach (var key in keys)
            {
                if (attributes.TryGetValue(key, out var value))
                    return value;
            }

            return null;
        }

        var named = this with
        {
            User = Find("enduser.id", "user.name", "user.email", "user.id", "kc.username"),
            IsKeycloak =
                attributes.Keys.Any(key => key.StartsWith("kc.", StringComparison.Ordinal))
                || Find("code.namespace", "code.function.name")?.Contains("keycloak", StringComparison.Ordinal) == true,
        };
        return named.Describe(name, role, Find);
    }

    private ExportedSpan Describe(string name, string? role, Finder find)
    {
        var url = find("url.full", "http.url");
        if (role == "server" && find("http.request.method", "http.method") is { } method)
        {
            var path =
                find("url.path", "http.target", "http.path")
                ?? (Uri.TryCreate(url, UriKind.Absolute, out var parsed) ? parsed.AbsolutePath : "");
            var hasStatus = int.TryParse(
                find("http.response.status_code", "http.status_code"),
                CultureInfo.InvariantCulture,
                out var status
            );
            var request = new ReportedRequest(method, path.Split('?')[0], Start, Ms, hasStatus ? status : null, () => []);

            // An exception that ends a request may leave it with no status code.
            var hasThrown = !hasStatus && (find("error.type") is not null || find(StatusTag) == ErrorStatus);
            return this with { Received = hasThrown ? request with { Outcome = Outcome.Failed } : request };
        }

        if (Array.Find(SetUps, setUp => setUp.Name.IsMatch(name)) is { Name: not null } step)
            return this with { Kind = step.Kind, Detail = step.Detail };
        if (KeyService().IsMatch($"{find("rpc.service")}.{find("rpc.method")} {name} {url}"))
            return this with { Kind = SpanKind.RemoteSigner, Subject = Spans.Target(url) };

        var system = find("db.system.name", "db.system");
        if (Array.Find(Caches, cache => cache == system) is { } known)
        {
            return this with
            {
                Kind = SpanKind.OutgoingCall,
                Subject = known,
                Detail = known is "redis" or "valkey" ? Details.Redis : null,
            };
        }

        var sql = find("db.query.text", "db.statement");
        if (system is not null || sql is not null)
            return this with { Kind = SpanKind.Query, Subject = sql?[..Math.Min(sql.Length, LongestStatement)] };

        if (role is "client" or "producer")
        {
            var host = find("server.address", "net.peer.name");
            return this with { Kind = SpanKind.OutgoingCall, Subject = Spans.Target(url ?? (host is null ? null : $"tcp://{host}")) };
        }

        // Keycloak names a span by its class and method, and its hashes' classes alike.
        var isHash = name.Contains("PasswordHashProvider.", StringComparison.Ordinal);
        return this with { Kind = isHash ? SpanKind.PasswordHash : null, Method = MethodName().IsMatch(name) ? name : null };
    }

    // AWS KMS, Google Cloud KMS, Azure Key Vault and HashiCorp Vault.
    [GeneratedRegex(@"\bKMS\.Sign\b|KeyManagementService[./](?:Asymmetric)?Sign|(?:Cryptography|KeyVault)\w*Client\.Sign|/transit/sign/")]
    private static partial Regex KeyService();

    // A type of two words or more, as a person's first name is one.
    [GeneratedRegex(@"^[A-Z][A-Za-z0-9]{1,40}[A-Z][a-z][A-Za-z0-9]{0,40}\.[A-Za-z][A-Za-z0-9]{0,60}\z")]
    private static partial Regex MethodName();
}
