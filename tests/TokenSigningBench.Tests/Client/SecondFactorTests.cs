using Microsoft.AspNetCore.Builder;
using Microsoft.AspNetCore.Http;
using OtpNet;
using TokenSigningBench.Audit.Inputs;

namespace TokenSigningBench.Tests.Client;

/// <summary>
/// Logins that take more than a form: a one-time code, or a script that posts JSON before the code flow.
/// </summary>
public sealed class SecondFactorTests : IAsyncDisposable
{
    private const string Key = "JBSWY3DPEHPK3PXPJBSWY3DPEHPK3PXP";
    private const string CodeForm =
        """<form method="post" action="/login"><input name="otp" autocomplete="one-time-code"></form>""";

    private readonly TempFolder _temp = new();
    private readonly ScriptedProvider _server = new()
    {
        Page =
            """<form method="post" action="/first"><input name="username"><input type="password" name="password"></form>""",
    };
    private int _refusals;

    public async ValueTask DisposeAsync()
    {
        await _server.DisposeAsync();
        _temp.Dispose();
    }

    [Theory, InlineData(false, 30, 0), InlineData(true, 1, 1)]
    public async Task A_code_is_repeated_only_until_the_server_refuses_that(bool takesOnce, int period, int refusals)
    {
        var run = await _server.DiagnoseAsync([.. AskForCodes(takesOnce, period), "--samples", "3", "--json"]);

        Assert.Equal((4, refusals), ((int)run.Json["logins"]!["succeeded"]!, _refusals));
        Assert.Contains("second-factor", run.Out);
        Assert.Equal(takesOnce, !run.Out.Contains("--concurrency", StringComparison.Ordinal));
        Assert.DoesNotContain(Key, run.Out + run.Error);
    }

    [
        Theory,
        InlineData("AAAAAAAAAAAAAAAA", "refused the code", 3, 1),
        InlineData("no key 1!", "must be the Base32 key", 2, 0)
    ]
    public async Task A_wrong_secret_is_tried_once_at_most(string key, string message, int exit, int refusals)
    {
        (await _server.DiagnoseAsync(AskForCodes(false, 30, key))).AssertRefused(message, exit);

        Assert.Equal(refusals, _refusals);
    }

    [Theory, InlineData(false), InlineData(true)]
    public async Task Load_sends_codes_unless_each_is_taken_once(bool takesOnce)
    {
        var run = await LoadAsync("", AskForCodes(takesOnce, 30));

        if (takesOnce)
            run.AssertRefused("takes each code once", exit: 3);
        else
            Assert.Equal(0, (int)run.Json["measurements"]![0]!["load"]!["errors"]!);
        Assert.Equal(takesOnce ? 1 : 0, _refusals);
    }

    [Fact]
    public async Task A_script_posts_json_and_then_runs_the_code_flow_beside_that_with_its_cookie()
    {
        _server.Before["/office/login"] = async (context, _) =>
        {
            var body = await context.Request.ReadFromJsonAsync<Dictionary<string, string>>();
            context.Response.Cookies.Append("session", body!["username"]);
            await context.Response.StartAsync();
        };
        _server.Before["/office/authorize"] = (context, _) =>
            AnswerAsync(
                context,
                Results.Redirect(
                    $"{RealmClient.LoopbackRedirect}?state={context.Request.Query["state"]}&code={context.Request.Query["nonce"]}"
                )
            );
        _server.Before["/office/token"] = async (context, _) =>
            await AnswerAsync(
                context,
                context.Request.Cookies["session"] == "ann"
                    ? await _server.IssueAsync(context.Request)
                    : Results.BadRequest(new { error = "invalid_request" })
            );
        await _server.StartAsync();
        string[] login =
        [
            .. _server.User,
            "--client-id",
            "web",
            "--redirect-uri",
            RealmClient.LoopbackRedirect,
            "--flow",
            "json",
        ];

        var run = await Tsb.RunInvented([
            "diagnose",
            $"{_server.Address}/office/login",
            .. login,
            "--samples",
            "2",
            "--json",
        ]);
        var load = await LoadAsync("/office/login", login);

        Assert.Equal(3, (int)run.Json["logins"]!["succeeded"]!);
        Assert.Equal(
            (0, 0),
            ((int)load.Json["measurements"]![0]!["load"]!["errors"]!, _server.Visits(ScriptedProvider.Token))
        );
    }

    [Fact]
    public async Task Keycloak_is_named_at_its_root_and_so_is_what_it_requires_of_a_user()
    {
        const string Action = "/realms/shop/login-actions/required-action";
        _server.Before["/first"] = (context, _) =>
            AnswerAsync(context, Results.Redirect($"{Action}?execution=UPDATE_PASSWORD"));
        _server.Before[Action] = (context, _) =>
            AnswerAsync(
                context,
                Results.Content(
                    "<form method=post><input type=password name=a><input type=password name=b></form>",
                    "text/html"
                )
            );
        await using var root = await Servers.MockAsync(app =>
            app.MapGet(
                $"/realms/master{ScriptedProvider.Discovery}",
                () => new { issuer = "master", jwks_uri = "http://127.0.0.1/certs" }
            )
        );

        (await _server.DiagnoseAsync(_server.Login)).AssertRefused(
            "This user must change their password first",
            exit: 3
        );
        (await Tsb.RunInvented("diagnose", root.Urls.First())).AssertRefused(
            $"issuer is {root.Urls.First()}/realms/NAME",
            exit: 3
        );
    }

    private static async Task AnswerAsync(HttpContext context, IResult answer)
    {
        await answer.ExecuteAsync(context);
        await context.Response.StartAsync();
    }

    private async Task<Tsb> LoadAsync(string path, string[] login)
    {
        Peer.Find("k6");
        await _server.StartAsync();
        return await Tsb.Run([
            "load",
            _server.Address + path,
            .. login,
            "--rate",
            "10/s",
            "--duration",
            "1s",
            "--warm-up",
            "500ms",
            "--vus",
            "5",
            "--out",
            _temp["run"],
            "--json",
        ]);
    }

    private string[] AskForCodes(bool takesOnce, int period, string key = Key)
    {
        var totp = new Totp(Base32Encoding.ToBytes(Key), period);
        HashSet<string> used = [];
        _server.Before["/first"] = (context, _) => AnswerAsync(context, Results.Content(CodeForm, "text/html"));
        _server.Before[ScriptedProvider.Form] = async (context, visit) =>
        {
            var code = $"{(await context.Request.ReadFormAsync())["otp"]}";
            if (totp.VerifyTotp(code, out _, new(previous: 30 / period)) && (!takesOnce || used.Add(code)))
                return;
            _refusals++;
            await AnswerAsync(
                context,
                Results.Content($"<p class=error>Invalid authenticator code.</p>{CodeForm}", "text/html")
            );
        };
        return
        [
            .. _server.Login,
            "--totp-secret-file",
            _temp.Write("totp", $"otpauth://totp/ann?secret={key}&period={period}"),
        ];
    }
}
