namespace TokenSigningBench.Tests.Diagnostics.Files;

/// <summary>
/// Files that the real loggers, the OpenTelemetry SDK, Jaeger and Chromium write. tools/lab/evidence.js tries every
/// fault.
/// </summary>
public sealed class RealWriterTests : IDisposable
{
    private readonly TempFolder _temp = new();

    public void Dispose() => _temp.Dispose();

    [Fact]
    public async Task Every_logger_and_export_shows_the_planted_query_and_call()
    {
        using var jaeger = new Jaeger();
        using var collector = Peer.Start("node", [Peer.NodeScript("otlp-collector.js"), _temp["otlp.json"]]);
        try
        {
            var otlp = await collector.StandardOutput.ReadLineAsync(TestContext.Current.CancellationToken);
            await using var app = await Applications.StartAsync(
                Applications.OpenIddict,
                [
                    "--Faults=audit-query,fraud-check",
                    $"--Observers={Applications.Observers}",
                    $"--Logs={_temp.Root}",
                    $"--Otlp={otlp}",
                    $"--Zipkin={jaeger.ZipkinUrl}",
                    "--OTEL_SERVICE_NAME=login",
                ]
            );
            Assert.Equal(0, (await Tsb.RunInvented(["diagnose", app.Address, .. app.Login, "--samples", "3"])).Exit);
            await Task.Delay(1000, TestContext.Current.CancellationToken);
            _temp.Write("jaeger.json", await jaeger.DownloadAsync("login"));
        }
        finally
        {
            collector.Kill();
        }

        var files = Directory
            .GetFiles(_temp.Root)
            .Where(file => !file.EndsWith(".config", StringComparison.Ordinal))
            .ToList();
        Assert.Equal(9, files.Count);
        foreach (var file in files)
        {
            var found = await Diagnosed.OfFile(file);
            var causes = $"{file}\n{string.Join('\n', found.Causes)}";
            Assert.Matches("slow-query measured: SELECT … FROM \"AuditEvents\"", causes);
            Assert.True(causes.Contains("outgoing-call measured: 127.0.0.1", StringComparison.Ordinal), causes);
            Assert.DoesNotMatch(@"alice|S3CR3T|web-secret|\?\w+=", found.Everything);
        }
    }

    [Fact]
    public async Task Chromiums_har_shows_the_slow_step_and_does_not_guess_why()
    {
        await using var app = await Applications.StartAsync(
            Applications.IdentityServer,
            "--Faults",
            "bcrypt-14,directory-lookup"
        );

        await Browsers.WithPageAsync(
            async page =>
            {
                await page.GotoAsync($"{app.Address}/Account/Login");
                await page.FillAsync("[name=Username]", "alice");
                await page.FillAsync("[name=Password]", "alice-password");
                await page.RunAndWaitForResponseAsync(() => page.ClickAsync("button"), $"{app.Address}/");
            },
            har: _temp["login.har"]
        );
        var found = await Diagnosed.OfFile(_temp["login.har"]);

        Assert.Contains("password-hash suspected: ", found.Causes);
        Assert.Contains("outgoing-call suspected: ", found.Causes);
        Assert.DoesNotMatch(@"alice|\?\w+=", found.Everything);
    }
}
