using System.Collections.Concurrent;
using System.Text.Json;
using Microsoft.AspNetCore.Http;
using TokenSigningBench.Audit.Inputs;
using TokenSigningBench.Capacity.Load;
using TokenSigningBench.Client;
using TokenSigningBench.Tests.Client;

namespace TokenSigningBench.Tests.Capacity.Load;

/// <summary>One table of login pages, through both the C# login and the k6 script.</summary>
public sealed class LoginPageTests
{
    private const string Tokens = "tokens",
        Refused = "refused",
        Failed = "failed";

    private const string Inputs = """<input name="username"><input type="password" name="password">""";
    private const string Plain = $"""<form method="post" action="/login">{Inputs}</form>""";
    private const string First = $"""<form method="post" action="/first">{Inputs}</form>""";
    private const string Typed = $"username=ann&password={ScriptedProvider.Password}";

    // The fields of Duende's Pages/Consent/Index.cshtml: a checkbox for each scope, and a text field that is not a user
    // name.
    private const string DuendeConsent = """
        <form method="post" action="/login">
          <input type="hidden" name="Input.ReturnUrl" value="/back">
          <input type="checkbox" name="Input.ScopesConsented" value="openid" checked disabled>
          <input type="hidden" name="Input.ScopesConsented" value="openid">
          <input type="checkbox" name="Input.ScopesConsented" value="profile" checked>
          <input type="text" name="Input.Description" placeholder="Description or name of device" value="">
          <button name="Input.button" value="yes">Yes, Allow</button>
          <button name="Input.button" value="no">No, Do Not Allow</button>
        </form>
        """;

    private static readonly Dictionary<string, Row> Rows = new()
    {
        ["meta refresh"] = new(
            First,
            Html("""<meta http-equiv="Refresh" content="0;url=/done">"""),
            Tokens,
            $"/first {Typed}"
        ),
        ["select fields"] = new(
            $"""
            <form method="post" action="/login">{Inputs}<input type="checkbox" name="keep" checked>
            <select name="tenant"><option value="a">A<option value="b" selected>B</select><select name="lang"><option>en<option>de</select>
            </form>
            """,
            null,
            Tokens,
            $"/login {Typed}&keep=on&tenant=b&lang=en"
        ),
        ["307"] = new(
            First,
            Results.Redirect("/login", preserveMethod: true),
            Tokens,
            $"/first {Typed}",
            $"/login {Typed}"
        ),
        ["Duende's consent"] = new(
            First,
            Html(DuendeConsent),
            Tokens,
            $"/first {Typed}",
            "/login Input.ReturnUrl=/back&Input.ScopesConsented=openid,profile&Input.Description=&Input.button=yes"
        ),
        ["base and formaction"] = new(
            $"""
            <base href="/a/b/"><form method="post" action="/nowhere">{Inputs}
            <button name="go" value="back">Back</button><button name="go" value="in" formaction="../../login">Sign in</button></form>
            """,
            null,
            Tokens,
            $"/login {Typed}&go=in"
        ),
        ["user name first"] = new(
            """<form method="post" action="/first"><input type="EMAIL" name="identifier"></form>""",
            Html("""<form method="POST" action="/login"><input type="PASSWORD" name="password"></form>"""),
            Tokens,
            "/first identifier=ann",
            $"/login password={ScriptedProvider.Password}"
        ),
        ["registration beside it"] = new(
            $"""<form method="post" action="/first">{Inputs}<input type="password" name="again"></form>{Plain}""",
            null,
            Tokens,
            $"/login {Typed}"
        ),
        ["wrong password"] = new(First, Html($"""<p class="error">Wrong.</p>{First}"""), Refused, $"/first {Typed}"),
        ["overloaded"] = new(First, Results.Text("Busy", statusCode: 503), Failed, $"/first {Typed}"),
        ["CAPTCHA"] = new($"""<div class="g-reCaptcha"></div>{Plain}""", null, Failed),
    };

    public static TheoryData<string> Names => [.. Rows.Keys];

    [Theory]
    [MemberData(nameof(Names))]
    public async Task Both_logins_post_the_same_forms_and_end_alike(string name)
    {
        var row = Rows[name];
        ConcurrentQueue<string> posts = [];
        async Task RecordAsync(HttpContext context, IResult? answer)
        {
            var form = await context.Request.ReadFormAsync();
            posts.Enqueue(
                $"{context.Request.Path} {string.Join('&', form.Select(field => $"{field.Key}={field.Value}"))}"
            );
            await (answer?.ExecuteAsync(context) ?? Task.CompletedTask);
            if (answer is not null)
                await context.Response.StartAsync();
        }

        await using var server = new ScriptedProvider { Page = row.Page };
        server.Before["/first"] = (context, _) => RecordAsync(context, row.AfterFirst);
        server.Before[ScriptedProvider.Form] = (context, _) => RecordAsync(context, null);
        server.Before["/done"] = (context, _) =>
        {
            context.Response.Redirect($"{RealmClient.LoopbackRedirect}?{context.Request.Cookies["response"]}");
            return context.Response.StartAsync();
        };
        await server.StartAsync();
        var address = new Uri(server.Address);
        var login = Servers.Login(address, "ann", ScriptedProvider.Password, "web");
        using var http = new TimedHttpClient();

        Assert.Equal(row.Outcome, await LogInAsync(await Servers.PartyAsync(http, address, login)));
        Assert.Equal(row.Posts, posts);

        posts.Clear();
        Assert.StartsWith(
            row.Outcome,
            LogInWithK6(login, await Provider.DiscoverAsync(http, address, TestContext.Current.CancellationToken))
        );
        Assert.Equal(row.Posts, posts);
    }

    private static IResult Html(string page) => Results.Content(page, "text/html");

    private static async Task<string> LogInAsync(RelyingParty party)
    {
        try
        {
            await party.LogInAsync(new(), "code", mayLogIn: true);
            return Tokens;
        }
        catch (MeasurementException error)
        {
            return error.InnerException is RefusedUserException ? Refused : Failed;
        }
    }

    private static string LogInWithK6(LoginSettings login, Provider provider)
    {
        using var temp = new TempFolder();
        var plan = new LoadPlan("login", login, [], [])
        {
            PerSecond = 1,
            DurationMs = 1,
            WarmUpMs = 1,
            Vus = 1,
        };
        var client = JsonSerializer.Serialize(new { id = login.ClientId, redirectUri = login.RedirectUri });
        var user = JsonSerializer.Serialize(new { name = login.User, password = login.Password });
        var script = temp.Write(
            "once.js",
            $$"""
            import { Session } from './session.js';
            export const options = { maxRedirects: 0 };
            export const handleSummary = () => ({});
            export default function () {
              try {
                console.log(new Session({{plan.Config(
                provider
            )}}, {{client}}).logIn({{user}}) ? '{{Tokens}}' : '{{Refused}}');
              } catch (error) {
                console.log(`{{Failed}} ${error.message}`);
              }
            }
            """
        );
        K6.WriteScripts(temp.Root);
        return Peer.Run(
            "k6",
            ["run", "--quiet", "--no-usage-report", "--address=", "--log-format=raw", "--log-output=stdout", script]
        );
    }

    /// <param name="AfterFirst">
    /// The answer to a form that is posted to <c>/first</c>. One that is posted to <c>/login</c> succeeds.
    /// </param>
    /// <param name="Posts">Every form that the server must get.</param>
    private sealed record Row(string Page, IResult? AfterFirst, string Outcome, params string[] Posts);
}
