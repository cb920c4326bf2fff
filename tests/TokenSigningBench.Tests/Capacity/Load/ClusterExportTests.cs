using System.Diagnostics;
using System.Text.Json.Nodes;
using System.Text.RegularExpressions;
using TokenSigningBench.Audit.Inputs;
using TokenSigningBench.Tests.Client;

namespace TokenSigningBench.Tests.Capacity.Load;

public sealed partial class ClusterExportTests
{
    // The commands are those of k6-operator's pkg/resources/jobs: an initializer, and then each runner with its share.
    [Fact]
    public async Task The_export_starts_as_the_operator_starts_it()
    {
        Peer.Find("k6");
        using var temp = new TempFolder();
        await using var server = new ScriptedProvider();
        await server.StartAsync();
        var export = await Tsb.Run([
            "load",
            server.Address,
            .. server.Login,
            "--duration",
            "1s",
            "--warm-up",
            "500ms",
            "--vus",
            "4",
            "--export",
            temp["export"],
        ]);
        Assert.True(export.Exit == 0, export.Error);

        // A pod sees only the files that the TestRun's own command puts in the ConfigMap.
        var command = File.ReadLines(temp["export/testrun.yaml"]).First();
        foreach (var name in MountedFile().Matches(command).Select(match => match.Groups[1].Value))
            temp.Write($"pod/{name}", File.ReadAllBytes(temp[$"export/{name}"]));

        await K6Async(null, "archive", temp["pod/oidc.js"], "-O", temp["archive.tar"]);
        var needs = await K6Async(null, "inspect", "--execution-requirements", temp["archive.tar"]);
        Assert.Equal(4, (int)needs!["maxVUs"]!);

        const string Accounts = $$"""
            {"users":[{"name":"ann","password":"any"}],"clients":[{"id":"web","redirectUri":"{{RealmClient.LoopbackRedirect}}"}]}
            """;
        string[] share = ["--execution-segment=1/2:1", "--execution-segment-sequence=0,1/2,1"];
        var summary = await K6Async(
            Accounts,
            ["run", "--quiet", "--no-usage-report", "--address=", .. share, temp["pod/oidc.js"]]
        );
        Assert.Null(summary!["tsb_errors"]);
        Assert.NotEqual(0, server.Visits(ScriptedProvider.Token));
    }

    private static async Task<JsonNode?> K6Async(string? accounts, params string[] arguments)
    {
        var cancellation = TestContext.Current.CancellationToken;
        var start = new ProcessStartInfo(Peer.Find("k6"), arguments)
        {
            RedirectStandardOutput = true,
            RedirectStandardError = true,
        };
        start.Environment["TSB_ACCOUNTS_0"] = accounts;

        // `archive` and `inspect` do not take --no-usage-report.
        start.Environment["K6_NO_USAGE_REPORT"] = "true";
        using var process = Process.Start(start)!;
        var (output, error) = (
            process.StandardOutput.ReadToEndAsync(cancellation),
            process.StandardError.ReadToEndAsync(cancellation)
        );
        await process.WaitForExitAsync(cancellation);
        Assert.True(process.ExitCode == 0, await error);
        return await output is { Length: > 0 } json ? JsonNode.Parse(json) : null;
    }

    [GeneratedRegex(@"--from-file=(\S+)")]
    private static partial Regex MountedFile();
}
