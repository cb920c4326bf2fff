using System.Text.RegularExpressions;
using Microsoft.AspNetCore.Builder;
using Microsoft.AspNetCore.Http;
using TokenSigningBench.Audit.Inputs;
using TokenSigningBench.Tests.Client;
using TokenSigningBench.Tests.Diagnostics.Files;

namespace TokenSigningBench.Tests.Commands;

/// <summary>Follows the advice of answers, in the situation that printed it.</summary>
public sealed partial class NextStepTests(PlainLoginTests.Shop shop) : IClassFixture<PlainLoginTests.Shop>, IDisposable
{
    private const string Form =
        """<form method="post"><input name="username"><input type="password" name="password"></form>""";

    private readonly TempFolder _temp = new();
    private readonly HashSet<string> _followed = [];
    private readonly List<string> _deadEnds = [];

    public void Dispose() => _temp.Dispose();

    [Fact]
    public async Task No_advice_is_refused_or_leads_back_to_itself()
    {
        await using var provider = new ScriptedProvider();
        await using var guarded = new ScriptedProvider { Page = $"<div class=g-recaptcha></div>{Form}" };
        await using var reference = await Servers.StartAsync();
        await using var site = await Servers.MockAsync(MapPages);
        await Task.WhenAll(provider.StartAsync(), guarded.StartAsync());
        string[] alice =
        [
            "--user",
            "alice@example.com",
            "--user-password-file",
            _temp.Write("alice", "alice-password"),
        ];
        string Evidence(string form, double queryMs) =>
            _temp.Write(
                $"{form} {queryMs}",
                new Traffic(
                    Enumerable.Range(0, 12).SelectMany(minute => Visit.Login(Visit.Monday.AddMinutes(minute), queryMs))
                ).As(form)
            );

        string[][] situations =
        [
            ["diagnose", provider.Address],
            ["diagnose", provider.Address, .. provider.Login, "--samples", "1"],
            ["diagnose", guarded.Address, .. guarded.Login],
            .. from page in Pages.Keys select (string[])["diagnose", site.Urls.First() + page, .. alice],
            ["diagnose", $"{shop.App.Address}/orders", .. alice, "--samples", "1"],
            ["diagnose", "--pid", $"{shop.App.Pid}", "--duration", "500ms"],
            ["diagnose", _temp.Write("hash", Samples.Identity(10_000))],
            ["diagnose", _temp.Write("key.pem", Samples.PrivatePem(4096))],
            ["calibrate"],
            ["size", "--logins", "50/s"],
            .. from form in Traffic.Forms
            from queryMs in new[] { 0, 900 }
            select (string[])["diagnose", Evidence(form, queryMs)],
        ];
        Dictionary<string, string> values = new()
        {
            ["--client-id"] = "web",
            ["--redirect-uri"] = RealmClient.LoopbackRedirect,
            ["--user"] = "ann",
            ["--samples"] = "2",
            ["--concurrency"] = "2",
            ["--pid"] = $"{shop.App.Pid}",
            ["--login-path"] = "/members/enter",
            ["--cookie-env"] = "session=1",
            ["--totp-secret-env"] = "JBSWY3DPEHPK3PXP",
            ["--flow"] = "json",
            ["--server"] = "openiddict",
            ["--user-field"] = "who",
            ["--password-field"] = "phrase",
            ["--hash"] = "pbkdf2-sha512:1000",
            ["--key"] = "rsa-2048",
            ["--from"] = $"{reference.Address}",
            ["--from-env"] = Samples.Token(kid: "current"),
            ["URL"] = $"{shop.App.Address}/orders",
            ["--out"] = "keys",
            ["FILE"] = Evidence("har", 0),
        };

        foreach (var given in situations)
            await FollowAsync(given, values);

        Assert.True(_deadEnds.Count == 0, string.Join('\n', _deadEnds));
        Assert.All(
            ["--cookie-", "--totp-secret-", "--concurrency", "--pid", "calibrate", "certs rotate"],
            advice => Assert.Contains(_followed, line => line.Contains(advice))
        );
    }

    [Fact]
    public async Task A_healthy_trace_advises_nothing()
    {
        var logins = Enumerable.Range(0, 12).SelectMany(minute => Visit.Login(Visit.Monday.AddMinutes(minute)));

        var answer = (await Diagnosed.Of(new Traffic(logins).As("otlp"))).Json;

        Assert.Equal(("healthy", null), ((string?)answer["health"], (string?)answer["inside"]!["nextStep"]));
    }

    private static Dictionary<string, string> Pages =>
        new()
        {
            ["/captcha/login"] = $"<div class=g-recaptcha></div>{Form}",
            ["/script/login"] = "<script src=app.js></script>",
            ["/odd/login"] = "<form method=post><input name=who><input name=phrase></form>",
            ["/2fa/login"] = Form.Replace("<form", "<form action=/2fa"),
        };

    private static void MapPages(WebApplication app)
    {
        foreach (var (path, page) in Pages)
            app.MapGet(path, () => Results.Content(page, "text/html"));
        app.MapPost(
            "/2fa",
            () => Results.Content("<form method=post action=/done><input name=otp></form>", "text/html")
        );
    }

    private async Task FollowAsync(string[] given, Dictionary<string, string> values)
    {
        foreach (var sentence in Advice(await Tsb.RunInvented(given)))
        {
            // An option after a command belongs to that command, and any other is added to what was given.
            var parts = Command().Split(sentence);
            var lines = parts.Skip(1).Chunk(2).Select(part => Complete(part[0].Split(' '), part[1], values)).ToList();
            if (Option().IsMatch(parts[0]))
            {
                lines.Add(
                    Complete(
                        sentence.Contains("in place of the user") ? Without(given, "--user") : given,
                        parts[0],
                        values
                    )
                );
            }
            foreach (var line in lines.Where(line => _followed.Add(string.Join(' ', line))))
            {
                var next = await Tsb.RunInvented(line);

                var isAgain =
                    line.Length > 1 && line[1] == given.ElementAtOrDefault(1) && Advice(next).Contains(sentence);
                if (next.Exit == 2 || isAgain)
                {
                    _deadEnds.Add(
                        $"'{sentence}' led to: tsb {string.Join(' ', line)}: {(isAgain ? "the same advice" : next.Error)}"
                    );
                }
            }
        }
    }

    private string[] Complete(string[] start, string words, Dictionary<string, string> values)
    {
        List<string> line =
        [
            .. start,
            .. words.StartsWith(" FILE", StringComparison.Ordinal) ? [values["FILE"]] : Array.Empty<string>(),
        ];
        foreach (var option in Option().Matches(words).Select(match => match.Value).Distinct())
        {
            line = [.. Without([.. line], option)];
            line.AddRange(
                !values.TryGetValue(option, out var value) ? [option]
                : option == "--from-env" ? [_temp.Write("token", value)]
                : option.EndsWith("-env", StringComparison.Ordinal)
                    ? [option.Replace("-env", "-file"), _temp.Write(option, value)]
                : option == "--user"
                    ? [option, value, "--user-password-file", _temp.Write("ann", ScriptedProvider.Password)]
                : [option, value]
            );
        }

        // These answer prompts, or keep the test short.
        return line switch
        {
            ["diagnose", .., "--pid", _] when !line.Contains("--user") && !line.Contains("--duration") =>
            [
                .. line,
                "--duration",
                "500ms",
            ],
            ["certs", ..] =>
            [
                .. Without([.. line], "--out"),
                "--out",
                _temp[$"keys{_followed.Count}"],
                "--password-file",
                _temp.Write("pfx", "a password"),
            ],
            ["size", ..] when words.Contains("URL") => [.. line, values["URL"], "--yes"],
            _ => [.. line],
        };
    }

    private static string[] Without(string[] line, string option) =>
        [
            .. line.Where(
                (word, at) =>
                    !word.StartsWith(option, StringComparison.Ordinal)
                    && (at == 0 || !line[at - 1].StartsWith(option, StringComparison.Ordinal))
            ),
        ];

    private static string[] Advice(Tsb run) =>
        [
            .. Sentence()
                .Split($"{run.Out}\n\n{run.Error.Replace("\n", "\n\n")}")
                .Select(text => Spaces().Replace(text, " ").Trim())
                .Where(text => Option().IsMatch(text) || Command().IsMatch(text)),
        ];

    [GeneratedRegex(@"(?<=\.)\s+|\n\n|\n(?=tsb )")]
    private static partial Regex Sentence();

    [GeneratedRegex(@"\s+")]
    private static partial Regex Spaces();

    // A command that is named with no input, as in "give tsb diagnose the log", is no command line.
    [GeneratedRegex(@"tsb (calibrate|certs \w+|(?:diagnose|size|load|report)(?= --| FILE))")]
    private static partial Regex Command();

    [GeneratedRegex(@"(?<=[\w,] |^ )--[a-z][a-z0-9-]+(?![\w=-])")]
    private static partial Regex Option();
}
