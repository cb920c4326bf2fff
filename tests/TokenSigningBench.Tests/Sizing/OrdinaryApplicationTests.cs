namespace TokenSigningBench.Tests.Sizing;

public sealed class OrdinaryApplicationTests
{
    [Fact]
    public async Task Diagnose_logs_in_to_it()
    {
        using var temp = new TempFolder();
        var framework = new DirectoryInfo(AppContext.BaseDirectory);
        var output = Path.Combine(Peer.Repository, "tests", "apps", "OpenIddictApp", "bin", $"{framework.Parent?.Name}", framework.Name);
        using var app = Peer.Start(
            "dotnet",
            [Path.Combine(output, "OpenIddictApp.dll"), "--ConnectionStrings:Sqlite", $"Data Source={temp["app.db"]}"]
        );
        try
        {
            var address = await app.StandardOutput.ReadLineAsync(TestContext.Current.CancellationToken);
            Assert.StartsWith("http://127.0.0.1:", address);

            string[] client =
            [
                "--client-id",
                "web",
                "--client-secret-file",
                temp.Write("secret", "web-secret"),
                "--redirect-uri",
                "http://127.0.0.1:8400/callback",
            ];
            string[] user = ["--user", "alice", "--user-password-file", temp.Write("password", "alice-password")];
            var diagnosis = await Tsb.RunInvented(["diagnose", $"{address}", .. client, .. user, "--samples", "1"]);

            Assert.True(diagnosis.Exit == 0, diagnosis.Error);
            Assert.Contains("One login:", diagnosis.Text);
            Assert.Contains("The server is OpenIddict", diagnosis.Text);
        }
        finally
        {
            app.Kill();
            await app.WaitForExitAsync(CancellationToken.None);
        }
    }
}
