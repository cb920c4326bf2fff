using System.Text.Json.Nodes;
using System.Text.RegularExpressions;

namespace TokenSigningBench.Tests.Client;

/// <summary>
/// Real servers whose logins fail. Each reason comes from the log and from --pid, and from the URL if the reply states
/// it.
/// </summary>
public sealed class BrokenServerTests : IDisposable
{
    private static readonly string[] Settings = ["--Breakable=true", "--Logging:LogLevel:Default=Information"];

    private readonly TempFolder _temp = new();
    private readonly HttpClient _http = new();

    public void Dispose()
    {
        _temp.Dispose();
        _http.Dispose();
    }

    [Fact]
    public async Task OpenIddict_says_why()
    {
        await using var app = await Applications.StartAsync(Applications.OpenIddict, Settings);

        await TryAsync(
            app,
            [app.Address, .. app.Login],
            new("redirect-uri") { Option = ["--redirect-uri", "http://127.0.0.1:8400/other"] },
            new("client-secret") { Option = ["--client-secret-file", _temp.Write("secret", "another")] },
            new("scope-not-allowed") { Option = ["--scope", "openid payroll"] },
            new("code-refused") { Switch = "clock", FixNames = "clock" }
        );
    }

    [Fact]
    public async Task IdentityServer_says_why()
    {
        await using var app = await Applications.StartAsync(Applications.IdentityServer, Settings);

        // Its error page has only an opaque id.
        await TryAsync(
            app,
            [app.Address, .. app.Login],
            new("unknown-client") { Option = ["--client-id", "other"], IsInReply = false },
            new("client-secret") { Option = ["--client-secret-file", _temp.Write("secret", "another")] },
            new("antiforgery")
            {
                Switch = "cookie",
                FixNames = "cookie",
                IsInReply = false,
            }
        );
    }

    [Fact]
    public async Task Identity_says_why()
    {
        await using var app = await Applications.StartAsync(
            Applications.Identity,
            [
                .. Settings,
                "--Identity:SignIn:RequireConfirmedEmail=true",
                "--Logging:LogLevel:Microsoft.AspNetCore.Identity=Debug",
            ]
        );
        const string Mend = "UPDATE AspNetUsers SET EmailConfirmed = 1, LockoutEnd = NULL";
        app.Execute(Mend);

        await TryAsync(
            app,
            [$"{app.Address}/orders", "--user", "alice@example.com", .. app.Login[^2..]],
            new("account-not-confirmed")
            {
                Sql = ("UPDATE AspNetUsers SET EmailConfirmed = 0", Mend),
                IsInReply = false,
            },
            new("account-locked") { Sql = ("UPDATE AspNetUsers SET LockoutEnd = '2999-01-01 00:00:00+00:00'", Mend) },
            new("database-schema")
            {
                Sql = ("ALTER TABLE AspNetUserClaims RENAME TO Later", "ALTER TABLE Later RENAME TO AspNetUserClaims"),
                FixNames = "migration",
                IsInReply = false,
            }
        );
    }

    private static string FirstCause(Tsb run, string? fixNames)
    {
        var cause = run.Out.StartsWith('{') ? JsonNode.Parse(run.Out)!["causes"]?.AsArray().FirstOrDefault() : null;
        Assert.DoesNotMatch("alice|web-secret", run.Out);
        return cause is not null && $"{cause["fix"]}".Contains(fixNames ?? "", StringComparison.Ordinal)
            ? $"{cause["id"]}"
            : $"{cause}{run.Error}";
    }

    private async Task TryAsync(RunningApplication app, string[] login, params Fault[] faults)
    {
        List<(string Expected, string Found)> answers = [];
        foreach (var fault in faults)
        {
            var others =
                fault.Option is [var name, _] && Array.IndexOf(login, name) is >= 0 and var at
                    ? [.. login[..at], .. login[(at + 2)..]]
                    : login;
            string[] broken = ["diagnose", .. others, .. fault.Option, "--json"];
            await SwitchAsync(app, fault.Switch, fault.Sql.Break);
            var (outside, inside) = (
                await Tsb.RunInvented(broken),
                await Tsb.RunInvented([.. broken, "--pid", $"{app.Pid}"])
            );
            await SwitchAsync(app, "none", fault.Sql.Mend);

            answers.Add(($"--pid: {fault.Id}", $"--pid: {FirstCause(inside, fault.FixNames)}"));
            if (fault.IsInReply)
                answers.Add(($"URL: {fault.Id}", $"URL: {FirstCause(outside, fault.FixNames)}"));

            Assert.Equal((3, 3), (outside.Exit, inside.Exit));
            Assert.Equal(0, (await Tsb.RunInvented(["diagnose", .. login, "--samples", "1"])).Exit);
        }

        await app.StopAsync();
        var stretches = Regex.Split(await app.Log, ".*Request finished .*/break/.*\n");
        foreach (var (index, fault) in faults.Index())
        {
            var logged = await Tsb.RunInvented(
                "diagnose",
                _temp.Write("app.log", stretches[(2 * index) + 1]),
                "--json"
            );
            answers.Add(($"log: {fault.Id}", $"log: {FirstCause(logged, fault.FixNames)}"));
        }

        Assert.True(answers.TrueForAll(answer => answer.Expected == answer.Found), string.Join('\n', answers));
    }

    private async Task SwitchAsync(RunningApplication app, string name, string? sql)
    {
        using var reply = await _http.PostAsync(
            $"{app.Address}/break/{name}",
            null,
            TestContext.Current.CancellationToken
        );
        if (sql is not null)
            app.Execute(sql);
    }

    private sealed record Fault(string Id)
    {
        public string[] Option { get; init; } = [];
        public string Switch { get; init; } = "none";
        public (string? Break, string? Mend) Sql { get; init; }
        public string? FixNames { get; init; }
        public bool IsInReply { get; init; } = true;
    }
}
