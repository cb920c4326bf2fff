using System.Security.Cryptography.X509Certificates;
using Microsoft.AspNetCore.Builder;
using Microsoft.AspNetCore.Http;
using TokenSigningBench.Audit.Inputs;
using TokenSigningBench.Client;
using TokenSigningBench.Diagnostics.Reading.Url;

namespace TokenSigningBench.Tests.Client;

public sealed class LiveDiagnosisTests : IDisposable
{
    private const string Form =
        """<form method="post" action="/post"><input name="username"><input type="password" name="password"></form>""";

    private readonly TempFolder _temp = new();
    private int _posts;

    public void Dispose() => _temp.Dispose();

    [Theory]
    [InlineData("code", "query", "authorize password callback token")]
    [InlineData("code id_token", "form_post", "authorize password callback token")]
    [InlineData("id_token", "fragment", "authorize password callback")]
    public async Task It_logs_in_to_the_oidc_provider_package(string type, string mode, string steps)
    {
        using var provider = await NodeProvider.StartAsync();
        var pasted =
            $"{provider.Issuer}/auth?client_id=web&redirect_uri=https%3A%2F%2Fclient.example%2Fcallback&response_type={type}&response_mode={mode}";
        var run = await Tsb.Run(
            "diagnose",
            pasted,
            "--user",
            "ann",
            "--user-password-file",
            _temp.Write("p", "any"),
            "--client-secret-file",
            _temp.Write("s", "a secret+/"),
            "--samples",
            "1",
            "--json"
        );

        Assert.Contains(
            steps.Replace("callback", "callback consent") + " authorize-with-session authorize-with-id-token",
            StepNames(run)
        );
        Assert.EndsWith(
            "jwks token",
            StepNames(
                await Tsb.Run(
                    "diagnose",
                    provider.Issuer,
                    "--client-id",
                    "web",
                    "--client-secret-file",
                    _temp["s"],
                    "--samples",
                    "1",
                    "--json"
                )
            )
        );
    }

    [Fact]
    public async Task A_server_that_is_sampled_seldom_gets_more_logins_than_the_usual_twenty()
    {
        await using var server = await Servers.StartAsync();
        var prober = new Prober(() => new(), samples: null, _ => { }, TestContext.Current.CancellationToken)
        {
            IsBesideWatch = true,
            IsSampledSeldom = true,
        };

        var (seen, _) = await prober.RunAsync(server.Address, Servers.Login(server.Address));

        // One more login warms the server first.
        Assert.InRange(seen.Logins.Count, 22, Prober.MostInTurn + 1);
    }

    [Fact]
    public async Task A_browsers_cookie_times_authorize_and_a_dead_one_is_named()
    {
        await using var server = await Servers.StartAsync();
        using var http = new TimedHttpClient();
        var session = new CookieJar();
        await (await Servers.PartyAsync(http, server.Address, Servers.Login(server.Address))).LogInAsync(
            session,
            "code",
            mayLogIn: true
        );
        Task<Tsb> With(string cookie) =>
            Tsb.Run(
                "diagnose",
                $"{server.Address}",
                "--client-id",
                "demo",
                "--redirect-uri",
                RealmClient.LoopbackRedirect,
                "--cookie-file",
                _temp.Write("c", cookie),
                "--samples",
                "1",
                "--json"
            );

        Assert.Contains("jwks authorize token", StepNames(await With($"Cookie: {session.HeaderFor(server.Address)}")));
        (await With("other=cookie")).AssertRefused("not a live session", exit: 3);
    }

    // Keycloak's page and cookies as it sends them over plain loopback HTTP; then Duende's; then a name before the
    // password.
    [Theory]
    [InlineData(
        """<form id="kc-form-login" action="/post?session_code=a&amp;tab_id=b" method="post"><input name="username" type="text"><input name="password" type="password"><button type="button">Show</button><input type="hidden" name="credentialId"/><button name="login" type="submit">Sign In</button></form>""",
        "?session_code=a&tab_id=b username=demo&password=demo-password&credentialId=&login="
    )]
    [InlineData(
        """<form action="/search"><input name="q"></form><form method="post" action="post"><input type="hidden" name="Input.ReturnUrl" value="/r"><input name="Input.Username"><input type="password" name="Input.Password"><input type="checkbox" name="Input.RememberLogin" value="true"><button name="Input.Button" value="cancel">Cancel</button><button name="Input.Button" value="login">Login</button><input name="__RequestVerificationToken" type="hidden" value="t"></form>""",
        " Input.ReturnUrl=%2Fr&Input.Username=demo&Input.Password=demo-password&__RequestVerificationToken=t&Input.Button=login"
    )]
    [InlineData(
        """<form method="post" action="/second"><input type="email" name="identifier"></form>""",
        " username=demo&password=demo-password"
    )]
    public async Task It_fills_the_form_and_keeps_secure_cookies_on_loopback(string page, string expected)
    {
        string? posted = null;
        await using var mock = await MockAsync(
            page,
            async context =>
            {
                posted =
                    $"{context.Request.Headers.Cookie} {context.Request.QueryString} {await new StreamReader(context.Request.Body).ReadToEndAsync()}";
                context.Response.Redirect($"{RealmClient.LoopbackRedirect}?code=c");
            }
        );
        using var http = new TimedHttpClient();
        var address = new Uri(mock.Urls.First());

        var response = await new Browser(
            http,
            Servers.Login(address),
            new(),
            [],
            TestContext.Current.CancellationToken
        ).AuthorizeAsync(new(address, "/authorize"), mayLogIn: true);

        Assert.Equal(("c", $"HASH=\"a/b\" {expected}"), (response["code"], posted));
    }

    [Theory]
    [InlineData(
        Form,
        Form + """<span id="input-error-username">Invalid demo-password.</span>""",
        "Step password: The server showed the login form again: \"Invalid ***.\"",
        1
    )]
    [InlineData(Form, """<form method="post"><input name="otp"><button>Continue</button></form>""", "second factor", 1)]
    [InlineData(Form, "302 " + RealmClient.LoopbackRedirect, "with no code", 1)]
    [InlineData(Form, "302 /authorize", "login form again", 1)]
    [InlineData(Form, "<h1>Something broke</h1>", "Something broke", 1)]
    [InlineData(Form + """<div class="g-recaptcha"></div>""", "", "CAPTCHA", 0)]
    [InlineData("""<div id="app"></div><script src="app.js"></script>""", "", "only a script", 0)]
    public async Task A_failure_is_never_a_timing_and_a_password_is_sent_once(
        string page,
        string answer,
        string message,
        int posts
    )
    {
        await using var mock = await MockAsync(page, Answer(answer));

        var run = await LogInTo(mock);

        run.AssertRefused(message, exit: 3);
        Assert.Equal((posts, ""), (_posts, run.Out));
    }

    [Theory]
    [InlineData(
        "302 " + RealmClient.LoopbackRedirect + "?error=access_denied&error_description=Not+allowed+for+demo-password",
        "consent-denied",
        "access_denied: Not allowed"
    )]
    [InlineData("<p role=alert>The store is closed.</p>", "logged-error", "The store is closed")]
    [InlineData("302 /loop", "login-loop", "redirect loop")]
    public async Task What_the_server_says_of_a_login_that_fails_is_the_diagnosis(
        string answer,
        string id,
        string words
    )
    {
        await using var mock = await MockAsync(Form, Answer(answer, status: 400));

        var run = await LogInTo(mock, "--json");
        var cause = System.Text.Json.Nodes.JsonNode.Parse(run.Out)!["causes"]![0]!;

        Assert.Equal((3, 1, id), (run.Exit, _posts, (string?)cause["id"]));
        Assert.Contains(words, $"{cause["message"]}");
        Assert.DoesNotContain("demo-password", run.Out);
        Assert.Equal(1, (await LogInTo(mock, "--fail-on", "login:1s")).Exit);
    }

    [Theory]
    [InlineData(false)]
    [InlineData(true)]
    public async Task Credentials_go_to_no_other_origin(bool byRedirect)
    {
        var reached = 0;
        await using var other = await Servers.MockAsync(app =>
            app.Run(context => context.Response.WriteAsync($"{++reached}"))
        );
        await using var mock = await MockAsync(
            byRedirect ? Form : Form.Replace("/post", other.Urls.First()),
            context => Results.Redirect(other.Urls.First(), preserveMethod: true).ExecuteAsync(context)
        );

        (await LogInTo(mock)).AssertRefused("--allow-origin");

        Assert.Equal(0, reached);
        Assert.Contains(
            "plain HTTP",
            Assert
                .Throws<InputException>(() =>
                    new Trust([new("http://login.example")]).Require(new("http://login.example"))
                )
                .Message
        );
    }

    [Fact]
    public async Task A_hang_a_loop_and_an_endless_reply_end_at_their_limits()
    {
        await using var mock = await Servers.MockAsync(app =>
        {
            app.MapGet("/hang/{**rest}", (HttpContext context) => Task.Delay(Timeout.Infinite, context.RequestAborted));
            app.MapGet("/loop/{**rest}", () => Results.Redirect("/loop/again"));
            app.MapGet(
                "/endless/{**rest}",
                async (HttpContext context) =>
                {
                    for (var i = 0; i < 1000 && !context.RequestAborted.IsCancellationRequested; i++)
                        await context.Response.WriteAsync(new string('x', 1 << 16));
                }
            );
        });
        using var impatient = new TimedHttpClient(limit: TimeSpan.FromSeconds(0.2));

        (await Tsb.Run("diagnose", $"{mock.Urls.First()}/loop")).AssertRefused("redirect loop", exit: 3);
        (await Tsb.Run("diagnose", $"{mock.Urls.First()}/endless")).AssertRefused("more than 4 MiB", exit: 3);
        Assert.Contains(
            "within 0.2 s",
            (
                await Assert.ThrowsAsync<MeasurementException>(() =>
                    impatient.SendAsync(new($"{mock.Urls.First()}/hang/"), TestContext.Current.CancellationToken)
                )
            ).Message
        );
    }

    [Fact]
    public async Task Tls_is_verified_and_a_private_ca_can_be_trusted()
    {
        using var certificate = Servers.LoopbackCertificate();
        await using var mock = await MockAsync("", _ => Task.CompletedTask, certificate);

        (await Tsb.Run("diagnose", mock.Urls.First())).AssertRefused("--ca FILE", exit: 3);
        var trusted = await Tsb.Run(
            "diagnose",
            mock.Urls.First(),
            "--ca",
            _temp.Write("ca.pem", certificate.ExportCertificatePem()),
            "--json"
        );
        Assert.Equal("dns connect tls discovery-cold discovery jwks-cold jwks", StepNames(trusted));
    }

    private static RequestDelegate Answer(string text, int status = 200) =>
        (
            text.Split(' ', 2) is ["302", var to]
                ? Results.Redirect(to)
                : Results.Content(text, "text/html", statusCode: status)
        ).ExecuteAsync;

    private static string StepNames(Tsb run) =>
        string.Join(' ', run.Json["steps"]!.AsArray().Select(step => (string?)step!["name"]));

    private Task<Tsb> LogInTo(WebApplication mock, params string[] more) =>
        Tsb.Run([
            "diagnose",
            mock.Urls.First(),
            "--client-id",
            "web",
            "--redirect-uri",
            RealmClient.LoopbackRedirect,
            "--user",
            "demo",
            "--user-password-file",
            _temp.Write("p", "demo-password"),
            .. more,
        ]);

    private Task<WebApplication> MockAsync(string page, RequestDelegate post, X509Certificate2? certificate = null) =>
        Servers.MockAsync(
            app =>
            {
                app.MapGet(
                    "/.well-known/openid-configuration",
                    () =>
                        new
                        {
                            issuer = app.Urls.First(),
                            jwks_uri = $"{app.Urls.First()}/keys",
                            authorization_endpoint = $"{app.Urls.First()}/authorize",
                        }
                );
                app.MapGet("/keys", () => Samples.Jwks());
                app.MapGet(
                    "/authorize",
                    (HttpContext context) =>
                    {
                        context.Response.Headers.SetCookie = new([
                            "HASH=\"a/b\";Version=1;Path=/;Max-Age=60;Secure;SameSite=None",
                            "GONE=;Max-Age=0",
                            "OTHER=x;Path=/elsewhere/",
                        ]);
                        return Results.Content(page, "text/html");
                    }
                );
                app.MapGet("/loop", () => Results.Redirect("/loop"));
                app.MapPost("/second", () => Results.Content(Form, "text/html"));
                app.MapPost(
                    "/post",
                    context =>
                    {
                        _posts++;
                        return post(context);
                    }
                );
            },
            certificate
        );
}
