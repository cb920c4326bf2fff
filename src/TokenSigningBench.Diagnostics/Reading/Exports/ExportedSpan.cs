using System.Globalization;
using System.Text.RegularExpressions;
using TokenSigningBench.Client;
using TokenSigningBench.Diagnostics.Model;
using TokenSigningBench.Diagnostics.Reading.Stacks;

namespace TokenSigningBench.Diagnostics.Reading.Exports;

/// <summary>A span of OpenTelemetry, whichever system exported it.</summary>
/// <param name="Ms">Null if it had not ended.</param>
internal sealed partial record ExportedSpan(
    string TraceId,
    string Id,
    string? ParentId,
    DateTimeOffset Start,
    double? Ms
)
{
    /// <summary>Where a format has no fields for a span's status, it is these attributes.</summary>
    public const string StatusTag = "otel.status_code";
    public const string StatusTextTag = "otel.status_description";
    public const string ErrorStatus = "ERROR";

    private const int LongestStatement = 8192;

    // Their statements are commands with keys, which may be users' names.
    private static readonly string[] Caches = ["redis", "memcached", "infinispan", "valkey"];

    public string? User { get; private init; }

    public string? Grant { get; private init; }

    public IReadOnlyList<SpanEvent> Events { get; init; } = [];

    public bool IsArgon2 =>
        Kind == SpanKind.PasswordHash && Method?.StartsWith("Argon2", StringComparison.Ordinal) == true;

    public bool IsKeycloak { get; private init; }

    /// <summary>Set for an HTTP request that a server received.</summary>
    public Request? Received { get; init; }

    /// <summary>Null for a span that only marks a step in the server's code.</summary>
    public SpanKind? Kind { get; private init; }

    public Party? Party { get; private init; }

    /// <summary>A raw statement, or what may be printed of the party called.</summary>
    public string? Subject { get; init; }

    /// <summary>Its name, if that is a method's. Other names may hold anything.</summary>
    public string? Method { get; private init; }

    /// <summary>
    /// Reads its meaning from OpenTelemetry's semantic conventions, the stable ones first and then the older.
    /// </summary>
    /// <param name="role">"server", "client" or another kind.</param>
    public ExportedSpan Describe(
        string name,
        string? role,
        Attributes attributes,
        params IReadOnlyList<(string Name, Attributes Attributes)> events
    )
    {
        string? FindAnywhere(params string[] names) =>
            attributes.Find(names)
            ?? events.Select(each => each.Attributes.Find(names)).FirstOrDefault(value => value is not null);

        List<SpanEvent> said = [.. events.Select(each => SpanEvent.Of(each.Name, each.Attributes))];
        if (attributes.Find(StatusTextTag) is { } status && !said.Exists(each => each.Level == Level.Error))
            said.Add(new(Level.Error, null, status));

        var named = this with
        {
            User = FindAnywhere(
                "enduser.id",
                "user.name",
                "user.email",
                "user.id",
                "kc.username",
                "kc.details.username"
            ),
            Grant = FindAnywhere("grant_type", "oauth.grant_type", "kc.details.grant_type"),
            Events = said.Count > 0 ? said : Events,
            Method = MethodName().IsMatch(name) ? name : null,
            IsKeycloak =
                attributes.Names.Any(key => key.StartsWith("kc.", StringComparison.Ordinal))
                || attributes
                    .Find("code.namespace", "code.function.name")
                    ?.Contains("keycloak", StringComparison.Ordinal) == true,
        };
        return role == "server" && attributes.Find("http.request.method", "http.method") is { } method
            ? named with
            {
                Received = ToRequest(method, attributes),
            }
            : named.AsWork(name, role, attributes);
    }

    private Request ToRequest(string method, Attributes attributes)
    {
        var hasUrl = Uri.TryCreate(attributes.Find("url.full", "http.url"), UriKind.Absolute, out var url);
        var path = attributes.Find("url.path", "http.target", "http.path") ?? (hasUrl ? url!.AbsolutePath : "");
        var hasStatus = int.TryParse(
            attributes.Find("http.response.status_code", "http.status_code"),
            CultureInfo.InvariantCulture,
            out var status
        );

        // An exception may leave a request with no status code, or with its handler's redirect. Some exporters mark any
        // 4xx too.
        var hasThrown =
            status < 400 && (attributes.Find("error.type") is not null || attributes.Find(StatusTag) == ErrorStatus);
        return new(method, path.Split('?')[0], Start, Ms, hasStatus ? status : null)
        {
            Outcome = hasThrown ? Outcome.Failed : null,
        };
    }

    private ExportedSpan AsWork(string name, string? role, Attributes attributes)
    {
        var url = attributes.Find("url.full", "http.url");
        var called = attributes.Find("rpc.service") is { } service
            ? LibraryWork.OfSpan($"{service}.{attributes.Find("rpc.method")}")
            : null;
        if ((called ?? LibraryWork.OfSpan(name)) is { } work)
            return this with { Kind = work.Kind, Party = work.Party, Subject = Spans.Target(url) };

        var system = attributes.Find("db.system.name", "db.system");
        if (Array.Find(Caches, cache => cache == system) is { } known)
        {
            return this with
            {
                Kind = SpanKind.OutgoingCall,
                Subject = known,
                Party = known is "redis" or "valkey" ? Model.Party.Redis : null,
            };
        }

        var sql = attributes.Find("db.query.text", "db.statement");
        if (system is not null || sql is not null)
            return this with { Kind = SpanKind.Query, Subject = sql?[..Math.Min(sql.Length, LongestStatement)] };

        if (role is not ("client" or "producer"))
            return this;

        var host = attributes.Find("server.address", "net.peer.name");
        return this with
        {
            Kind = SpanKind.OutgoingCall,
            Subject = Spans.Target(url) ?? Spans.Target(host is null ? null : $"tcp://{host}"),
        };
    }

    // A type of two words or more, as a person's first name is one.
    [GeneratedRegex(@"^[A-Z][A-Za-z0-9]{1,40}[A-Z][a-z][A-Za-z0-9]{0,40}\.[A-Za-z][A-Za-z0-9]{0,60}\z")]
    private static partial Regex MethodName();
}
