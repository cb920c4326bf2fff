using System.Diagnostics;
using System.Net;
using System.Net.Security;
using System.Net.Sockets;
using System.Security.Authentication;
using System.Security.Cryptography.X509Certificates;
using TokenSigningBench.Audit.Inputs;
using TokenSigningBench.Common.Text;

namespace TokenSigningBench.Client;

/// <param name="Ms">From sending the request to the reply's last byte, without setting up a connection.</param>
public sealed record Reply(Uri Uri, int Status, Uri? Location, string Body, double Ms, string? ServerTiming)
{
    public HttpMethod Method { get; init; } = HttpMethod.Get;

    public RequestTag? Tag { get; init; }
}

/// <param name="TlsMs">Null for plain HTTP.</param>
public sealed record ConnectionTimes(double DnsMs, double ConnectMs, double? TlsMs)
{
    public double TotalMs => DnsMs + ConnectMs + (TlsMs ?? 0);
}

/// <summary>One HTTP request at a time, timed and bounded. It follows no redirect by itself.</summary>
public sealed class TimedHttpClient : IDisposable
{
    public static readonly TimeSpan RequestLimit = TimeSpan.FromSeconds(30);

    private readonly HttpClient _client;
    private ConnectionTimes? _connection;
    private long _connectedAt;

    /// <param name="authorities">Trusted in place of the system's, for a private CA.</param>
    public TimedHttpClient(X509Certificate2Collection? authorities = null, TimeSpan? limit = null)
    {
        var handler = new SocketsHttpHandler
        {
            AllowAutoRedirect = false,
            UseCookies = false,

            // A proxy would be timed in place of the server, and would see loopback's plain HTTP.
            UseProxy = false,
            AutomaticDecompression = DecompressionMethods.All,
            ConnectCallback = ConnectAsync,
            PlaintextStreamFilter = (context, _) =>
            {
                if (context.PlaintextStream is SslStream && _connection is not null)
                    _connection = _connection with { TlsMs = Stopwatch.GetElapsedTime(_connectedAt).TotalMilliseconds };
                return new(context.PlaintextStream);
            },
        };
        if (authorities is not null)
        {
            handler.SslOptions.CertificateChainPolicy = new()
            {
                TrustMode = X509ChainTrustMode.CustomRootTrust,
                RevocationMode = X509RevocationMode.NoCheck,
            };
            handler.SslOptions.CertificateChainPolicy.CustomTrustStore.AddRange(authorities);
        }

        _client = new(handler) { Timeout = limit ?? RequestLimit, MaxResponseContentBufferSize = Limits.ItemBytes };
        _client.DefaultRequestHeaders.UserAgent.ParseAdd(nameof(TokenSigningBench));
    }

    /// <summary>Tags every request, so that it can be found in a watch of the server.</summary>
    public bool TagsRequests { get; set; }

    /// <summary>What each of its connections cost.</summary>
    public List<ConnectionTimes> Connections { get; } = [];

    /// <summary>A GET, or a POST if there are fields.</summary>
    /// <exception cref="MeasurementException">There was no whole reply within the limits.</exception>
    public async Task<Reply> SendAsync(
        Uri uri,
        CancellationToken cancellation,
        IEnumerable<KeyValuePair<string, string>>? fields = null,
        CookieJar? cookies = null,
        string? authorization = null,
        string? accept = null,
        bool asJson = false
    )
    {
        if (uri.Scheme is not ("http" or "https"))
        {
            throw new MeasurementException(
                $"The server points to a {Format.Shorten(uri.Scheme)}: "
                    + "address, which is not HTTP and not the --redirect-uri."
            );
        }

        using var request = new HttpRequestMessage(fields is null ? HttpMethod.Get : HttpMethod.Post, uri)
        {
            Content =
                fields is null ? null
                : asJson ? new StringContent(Json.Write(fields.ToDictionary()), null, "application/json")
                : new FormUrlEncodedContent(fields),
        };
        request.Headers.TryAddWithoutValidation(
            "Accept",
            accept ?? (cookies is null ? "application/json" : "text/html, */*;q=0.8")
        );
        if (cookies?.HeaderFor(uri) is { Length: > 0 } header)
            request.Headers.TryAddWithoutValidation("Cookie", header);
        var tag = TagsRequests ? RequestTag.Next() : null;
        if (tag is not null)
            request.Headers.TryAddWithoutValidation("traceparent", tag.ToHeader());
        if (authorization is not null)
            request.Headers.TryAddWithoutValidation("Authorization", authorization);

        _connection = null;
        var started = Stopwatch.GetTimestamp();
        try
        {
            using var response = await _client.SendAsync(request, cancellation);
            var ms = Stopwatch.GetElapsedTime(started).TotalMilliseconds - (_connection?.TotalMs ?? 0);
            if (_connection is not null)
                Connections.Add(_connection);
            foreach (var cookie in Values(response, "Set-Cookie"))
                cookies?.Store(uri, cookie);
            var status = (int)response.StatusCode;
            var link = status is >= 300 and < 400 ? Values(response, "Location").FirstOrDefault() : null;
            var location = Uri.TryCreate(uri, link, out var next) ? next : null;

            // ReadAsStringAsync would throw on a charset that .NET does not know.
            using var reader = new StreamReader(await response.Content.ReadAsStreamAsync(cancellation));
            var body = await reader.ReadToEndAsync(cancellation);
            return new(uri, status, location, body, ms, string.Join(", ", Values(response, "Server-Timing")))
            {
                Method = request.Method,
                Tag = tag,
            };
        }
        catch (Exception error)
            when (error is HttpRequestException or InvalidDataException or OperationCanceledException)
        {
            NoReplyException NoReply(Outcome outcome) =>
                new(request.Method, uri, Stopwatch.GetElapsedTime(started).TotalMilliseconds, tag, outcome);
            if (cancellation.IsCancellationRequested)
                throw new OperationCanceledException(null, NoReply(Outcome.Running), cancellation);

            var reason = error switch
            {
                OperationCanceledException => NoReply(Outcome.Abandoned),
                HttpRequestException
                {
                    HttpRequestError: HttpRequestError.ConnectionError
                        or HttpRequestError.ResponseEnded
                        or HttpRequestError.Unknown
                } => NoReply(Outcome.Failed),
                _ => error,
            };
            throw new MeasurementException($"{Trust.Show(uri)} {Explain(error)}", reason);
        }
    }

    public void Dispose() => _client.Dispose();

    private static string[] Values(HttpResponseMessage response, string name) =>
        response.Headers.NonValidated.TryGetValues(name, out var values) ? [.. values] : [];

    private string Explain(Exception error) =>
        error switch
        {
            OperationCanceledException =>
                $"did not finish its reply within {Format.Trimmed(_client.Timeout.TotalSeconds)} s, "
                    + "which is the limit.",
            HttpRequestException { HttpRequestError: HttpRequestError.ConfigurationLimitExceeded } =>
                $"sent more than {Format.Bytes(Limits.ItemBytes)}, which is the limit for a reply.",
            { InnerException: AuthenticationException tls }
                when tls.Message.Contains("certificate", StringComparison.Ordinal) =>
                $"failed TLS: {tls.Message.TrimEnd('.')}. "
                    + "If its certificate is from a private CA, give that with --ca FILE.",
            { InnerException: AuthenticationException tls } =>
                $"failed TLS: {tls.Message.TrimEnd('.')}. If that port speaks plain HTTP, write http://.",
            _ => $"could not be reached: {error.GetBaseException().Message.TrimEnd('.')}.",
        };

    private async ValueTask<Stream> ConnectAsync(SocketsHttpConnectionContext context, CancellationToken cancellation)
    {
        var started = Stopwatch.GetTimestamp();
        var addresses = await Dns.GetHostAddressesAsync(context.DnsEndPoint.Host.Trim('[', ']'), cancellation);
        var resolved = Stopwatch.GetTimestamp();
        var socket = new Socket(SocketType.Stream, ProtocolType.Tcp) { NoDelay = true };
        try
        {
            await socket.ConnectAsync(addresses, context.DnsEndPoint.Port, cancellation);
        }
        catch
        {
            socket.Dispose();
            throw;
        }

        _connectedAt = Stopwatch.GetTimestamp();
        var dnsMs = Stopwatch.GetElapsedTime(started, resolved).TotalMilliseconds;
        _connection = new(dnsMs, Stopwatch.GetElapsedTime(resolved, _connectedAt).TotalMilliseconds, TlsMs: null);
        return new NetworkStream(socket, ownsSocket: true);
    }
}
