using System.Net;
using System.Net.Http.Json;

namespace TokenSigningBench.Tests.PooledLogins;

/// <summary>The plain Identity application with the pooled hasher, and a client of it.</summary>
internal sealed class PooledShop(RunningApplication app) : IAsyncDisposable
{
    public const string Alice = "alice@example.com";
    public const string Password = "alice-password";

    private readonly HttpClient _http = new(new SocketsHttpHandler { AllowAutoRedirect = false, UseCookies = false })
    {
        BaseAddress = new(app.Address),
    };

    private static CancellationToken Token => TestContext.Current.CancellationToken;

    public static async Task<PooledShop> StartAsync(params string[] settings) =>
        new(
            await Applications.StartAsync(
                Applications.Identity,
                ["--Pooled", "true", "--CountChecks", "true", .. settings]
            )
        );

    public static Task<T[]> AtOnce<T>(int count, Func<int, Task<T>> send) =>
        Task.WhenAll(Enumerable.Range(1, count).Select(send));

    /// <summary>Through MapIdentityApi, which uses lockout.</summary>
    public async Task<HttpStatusCode> LogInAsync(string email, string password, CancellationToken? cancellation = null)
    {
        using var reply = await _http.PostAsJsonAsync("/login", new { email, password }, cancellation ?? Token);
        return Checked(reply);
    }

    /// <summary>Through the hand-written form, which does not.</summary>
    public async Task<HttpStatusCode> EnterAsync(string who, string phrase)
    {
        using var reply = await _http.PostAsync(
            "/members/enter",
            new FormUrlEncodedContent([new("who", who), new("phrase", phrase)]),
            Token
        );
        return Checked(reply);
    }

    /// <summary>Through Identity's own page.</summary>
    public async Task<HttpStatusCode> UsePageAsync(string email, string password)
    {
        const string Page = "/Identity/Account/Login";
        using var browser = new HttpClient(new SocketsHttpHandler { AllowAutoRedirect = false })
        {
            BaseAddress = _http.BaseAddress,
        };
        var page = new AngleSharp.Html.Parser.HtmlParser().ParseDocument(await browser.GetStringAsync(Page, Token));
        var antiforgery = page.QuerySelector("[name=__RequestVerificationToken]")!.GetAttribute("value")!;
        FormUrlEncodedContent form = new([
            new("Input.Email", email),
            new("Input.Password", password),
            new("__RequestVerificationToken", antiforgery),
        ]);
        using var reply = await browser.PostAsync(Page, form, Token);
        return Checked(reply);
    }

    public async Task<Counts> CountsAsync() => (await _http.GetFromJsonAsync<Counts>("/checks", Token))!;

    public async Task UntilAsync(Func<Counts, bool> condition)
    {
        for (var tries = 0; !condition(await CountsAsync()); tries++)
        {
            Assert.True(tries < 600, $"It stayed at {await CountsAsync()}.");
            await Task.Delay(50, Token);
        }
    }

    public async ValueTask DisposeAsync()
    {
        _http.Dispose();
        await app.DisposeAsync();
    }

    private static HttpStatusCode Checked(HttpResponseMessage reply)
    {
        Assert.Equal(reply.StatusCode == HttpStatusCode.ServiceUnavailable, reply.Headers.RetryAfter is not null);
        return reply.StatusCode;
    }

    public sealed record Counts(int Waiting, int Checked, int Failures, int Locked);
}
