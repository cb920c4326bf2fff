using System.Collections.Concurrent;
using System.Diagnostics;
using System.Net;
using Amazon.EC2;
using Microsoft.AspNetCore.Builder;
using Microsoft.AspNetCore.Hosting;
using Microsoft.AspNetCore.Http;
using Microsoft.AspNetCore.WebUtilities;

namespace TokenSigningBench.Tests.Commands.Ec2;

/// <param name="Fields">Of an EC2 call, which is a form.</param>
public sealed record AwsCall(string Action, IReadOnlyDictionary<string, string> Fields);

/// <param name="HasEffect">The call is carried out, and only its answer is lost.</param>
public sealed record AwsFault(string Code, int Status = 400, bool HasEffect = false);

/// <summary>
/// moto on loopback, behind a proxy that records each call and can fail it. This process's AWS settings point at the
/// proxy.
/// </summary>
public sealed class MockAws : IAsyncDisposable
{
    public const string Region = "eu-west-1";

    private readonly HttpClient _http = new(new SocketsHttpHandler { UseProxy = false });
    private Process? _moto;
    private WebApplication? _proxy;
    private string _motoAddress = "";

    public ConcurrentQueue<AwsCall> Calls { get; } = [];

    /// <summary>Sees each call first. Null lets it through.</summary>
    public Func<AwsCall, AwsFault?> Intercept { get; set; } = _ => null;

    /// <summary>Goes to moto directly, so its calls are neither recorded nor failed.</summary>
    public AmazonEC2Client Client() =>
        new("test", "test", new AmazonEC2Config { ServiceURL = _motoAddress, AuthenticationRegion = Region });

    /// <summary>Starts it on first use, so that a test skips where moto is missing.</summary>
    public async Task ReadyAsync()
    {
        Calls.Clear();
        Intercept = _ => null;
        if (_moto is not null)
            return;

        var port = Peer.FreePort();
        _motoAddress = $"http://127.0.0.1:{port}";
        _moto = Peer.Start("moto_server", ["-H", "127.0.0.1", "-p", $"{port}"]);
        while (
            await _moto.StandardError.ReadLineAsync() is { } line
            && !line.Contains("Running on", StringComparison.Ordinal)
        ) { }
        _ = _moto.StandardError.ReadToEndAsync();

        var builder = WebApplication.CreateEmptyBuilder(new());
        builder.WebHost.UseKestrelCore().ConfigureKestrel(kestrel => kestrel.Listen(IPAddress.Loopback, 0));
        _proxy = builder.Build();
        _proxy.Run(RelayAsync);
        await _proxy.StartAsync();

        var settings = new Dictionary<string, string?>
        {
            ["AWS_ENDPOINT_URL"] = _proxy.Urls.First(),
            ["AWS_ENDPOINT_URL_EC2"] = _proxy.Urls.First(),
            ["AWS_ENDPOINT_URL_SSM"] = _proxy.Urls.First(),
            ["AWS_IGNORE_CONFIGURED_ENDPOINT_URLS"] = "false",
            ["AWS_EC2_METADATA_DISABLED"] = "true",
            ["AWS_ACCESS_KEY_ID"] = "test",
            ["AWS_SECRET_ACCESS_KEY"] = "test",
            ["AWS_REGION"] = Region,
            ["AWS_PROFILE"] = null,
        };
        foreach (var (name, value) in settings)
            Environment.SetEnvironmentVariable(name, value);
    }

    public async ValueTask DisposeAsync()
    {
        if (_proxy is not null)
            await _proxy.DisposeAsync();
        _moto?.Kill();
        _moto?.Dispose();
        _http.Dispose();
    }

    private async Task RelayAsync(HttpContext context)
    {
        using var reader = new StreamReader(context.Request.Body);
        var body = await reader.ReadToEndAsync();
        var target = context.Request.Headers["X-Amz-Target"].ToString();
        var fields = QueryHelpers
            .ParseQuery(target is "" ? body : "")
            .ToDictionary(field => field.Key, field => field.Value.ToString());
        var call = new AwsCall(fields.GetValueOrDefault("Action") ?? target.Split('.')[^1], fields);
        Calls.Enqueue(call);

        var fault = Intercept(call);
        var (status, text) = fault is null or { HasEffect: true } ? await ForwardAsync(context.Request, body) : default;
        if (fault is not null)
        {
            status = fault.Status;
            text = target is ""
                ? $"<Response><Errors><Error><Code>{fault.Code}</Code><Message>Injected.</Message></Error></Errors></Response>"
                : $$"""{"__type": "{{fault.Code}}", "message": "Injected."}""";
        }

        context.Response.StatusCode = status;
        await context.Response.WriteAsync(text);
    }

    private async Task<(int Status, string Text)> ForwardAsync(HttpRequest original, string body)
    {
        using var request = new HttpRequestMessage(HttpMethod.Post, _motoAddress) { Content = new StringContent(body) };
        request.Content.Headers.ContentType = new($"{original.ContentType}".Split(';')[0]);
        foreach (var name in new[] { "Authorization", "X-Amz-Target" }.Where(original.Headers.ContainsKey))
            request.Headers.TryAddWithoutValidation(name, original.Headers[name].ToString());
        using var reply = await _http.SendAsync(request);
        return ((int)reply.StatusCode, await reply.Content.ReadAsStringAsync());
    }
}
