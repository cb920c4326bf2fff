using System.Diagnostics;
using System.Text.RegularExpressions;
using TokenSigningBench.Commands;

namespace TokenSigningBench.Tests;

/// <summary>Runs the commands that the docs show, in the order of the README's table, in one empty folder.</summary>
public sealed partial class DocsTests
{
    private static readonly string Readme = File.ReadAllText(Path.Combine(Peer.Repository, "README.md"));

    private static IEnumerable<string> Pages => PageLink().Matches(Readme).Select(link => link.Groups[1].Value).Distinct();

    [Fact]
    public async Task Every_command_in_the_docs_works()
    {
        Peer.Find("k6");
        using var temp = new TempFolder();
        await SharedCertificates.GetAsync();
        foreach (var file in Directory.GetFiles(SharedCertificates.Location, "*.pfx"))
            temp.Write($"certs/{Path.GetFileName(file)}", File.ReadAllBytes(file));

        temp.Write("app.log", Evidence.LogTests.Console);

        Process? server = null;
        try
        {
            foreach (
                var line in Pages
                    .Prepend("README.md")
                    .SelectMany(page => Command().Matches(File.ReadAllText(Path.Combine(Peer.Repository, page))))
                    .Select(match => match.Groups[1].Value)
            )
            {
                // Somebody else's host or process is never contacted: such a line is only checked for its options.
                var words = Hurried(line).Split(' ');
                if (
                    line.Contains("://login.example", StringComparison.Ordinal)
                    || words.Intersect(["--ssh", "--pid", "--ec2", "--ec2-cleanup"]).Any()
                )
                {
                    var help = (await Tsb.Run(words[0], "--help")).Out;
                    Assert.All(
                        words.Where(word => word.StartsWith("--", StringComparison.Ordinal)),
                        option => Assert.Contains($"{option} ", help)
                    );
                    continue;
                }

                if (words[0] == "serve")
                {
                    await StopAsync(server);
                    server = Start(words, temp.Root);
                    Assert.StartsWith("Listening", await server.StandardOutput.ReadLineAsync(TestContext.Current.CancellationToken));
                    continue;
                }

                using var process = Start(words, temp.Root);
                var (_, errors) = (
                    process.StandardOutput.ReadToEndAsync(TestContext.Current.CancellationToken),
                    await process.StandardError.ReadToEndAsync(TestContext.Current.CancellationToken)
                );
                await process.WaitForExitAsync(TestContext.Current.CancellationToken);

                // Whether a gate on real timings trips, or finds them too noisy, is the machine's affair.
                Assert.True(process.ExitCode == 0 || (process.ExitCode is 1 or 3 && words.Contains("--fail-on")), $"tsb {line}: {errors}");
            }
        }
        finally
        {
            await StopAsync(server);
        }
    }

    [Fact]
    public void The_readme_lists_every_page_and_the_licences_every_package()
    {
        var licences = File.ReadAllText(Path.Combine(Peer.Repository, "docs", "licences.md"));
        var locked = System.Text.Json.Nodes.JsonNode.Parse(
            File.ReadAllText(Path.Combine(Peer.Repository, "src", "TokenSigningBench", "packages.lock.json"))
        )!["dependencies"]!["net10.0"]!.AsObject();

        Assert.Equal(
            Directory.GetFiles(Path.Combine(Peer.Repository, "docs")).Select(file => $"docs/{Path.GetFileName(file)}").Order(),
            Pages.Order()
        );
        Assert.All(
            locked.Where(package => (string?)package.Value!["type"] != "Project"),
            package => Assert.Matches($"[ |]{Regex.Escape(package.Key)}[, ]", licences)
        );
    }

    // The docs' times give good figures, which are not the subject here.
    private static string Hurried(string line) => line.Replace("--warm-up 30s --duration 10s", "--warm-up 5s --duration 5s");

    private static Process Start(string[] arguments, string folder) =>
        Process.Start(
            new ProcessStartInfo(WorkerCommand.Self()[0], [.. WorkerCommand.Self().Skip(1), .. arguments])
            {
                WorkingDirectory = folder,
                RedirectStandardOutput = true,
                RedirectStandardError = true,
                Environment = { ["PFX_PASSWORD"] = "a password", ["TMPDIR"] = folder },
            }
        )!;

    private static async Task StopAsync(Process? server)
    {
        server?.Kill();
        await (server?.WaitForExitAsync() ?? Task.CompletedTask);
        server?.Dispose();
    }

    [GeneratedRegex(@"\| \[[^\]]+\]\((docs/[^)#]+)\)")]
    private static partial Regex PageLink();

    [GeneratedRegex(@"^tsb (.+?)\s*(?:#.*)?$", RegexOptions.Multiline)]
    private static partial Regex Command();
}
