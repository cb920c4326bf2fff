using System.Diagnostics;
using System.Text.RegularExpressions;
using TokenSigningBench.Commands;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Diagnostics.Explaining;
using TokenSigningBench.Diagnostics.Model;
using TokenSigningBench.Tests.Diagnostics.Files;

namespace TokenSigningBench.Tests;

/// <summary>Runs the commands that the docs show, in the order of the README's table, in one empty folder.</summary>
public sealed partial class DocsTests : IDisposable
{
    private const string ReadmeName = "README.md";

    private static readonly string Readme = File.ReadAllText(Path.Combine(Peer.Repository, ReadmeName));

    private readonly TempFolder _temp = new();
    private Process? _server;

    private static CancellationToken Token => TestContext.Current.CancellationToken;

    private static IEnumerable<string> Pages =>
        PageLink().Matches(Readme).Select(link => link.Groups[1].Value).Distinct();

    public void Dispose()
    {
        StopServer();
        _temp.Dispose();
    }

    [Fact]
    [Trait("Category", "Long")]
    public async Task Every_command_in_the_docs_works()
    {
        Peer.Find("k6");
        await SharedCertificates.GetAsync();
        foreach (var file in Directory.GetFiles(SharedCertificates.Location, "*.pfx"))
            _temp.Write($"certs/{Path.GetFileName(file)}", File.ReadAllBytes(file));
        _temp.Write("app.log", LogTests.Console);
        _temp.Write(
            "access.log",
            """203.0.113.7 - - [02/Jan/2027:08:29:31 +0000] "POST /connect/token HTTP/1.1" 500 512 "-" "-" 0.032"""
        );

        foreach (var page in Pages.Prepend(ReadmeName))
        {
            foreach (Match command in Command().Matches(File.ReadAllText(Path.Combine(Peer.Repository, page))))
                await TryAsync(Hurried(command.Groups[1].Value).Split(' '));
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
            Directory
                .GetFiles(Path.Combine(Peer.Repository, "docs"))
                .Select(file => $"docs/{Path.GetFileName(file)}")
                .Order(),
            Pages.Order()
        );
        Assert.All(
            locked.Where(package => (string?)package.Value!["type"] != "Project"),
            package => Assert.Matches($"[ |]{Regex.Escape(package.Key)}[, ]", licences)
        );
    }

    [Fact]
    public async Task The_page_of_options_is_the_programs_own_help()
    {
        foreach (
            var command in new[]
            {
                "diagnose",
                "size",
                "calibrate",
                "certs new",
                "certs rotate",
                "load",
                "serve",
                "bench",
                "report",
            }
        )
        {
            var help = (await Tsb.Run([.. command.Split(' '), "--help"])).Out;
            var rows =
                from option in Regex.Matches(help, @"(?m)^  (--[a-z0-9-]+(?: <[^>]+>)?)\s{2,}(.+?)\s*$")
                let name = Regex.Replace(option.Groups[1].Value, "[<>]", "").Replace("|", "\\|")
                where name != "--verbose"
                select $"| `{name}` | {option.Groups[2].Value.Replace("|", "\\|")} |";
            GeneratedTable.Check("options.md", "| Option | Meaning |", rows, $"## tsb {command}");
        }
    }

    [Fact]
    public void The_page_of_causes_has_the_programs_own_limits()
    {
        static string Value(Limit limit) =>
            limit.Unit switch
            {
                LimitUnit.Ms => Format.Time(limit),
                LimitUnit.Share => Format.Percent(limit),
                _ => Format.Whole(limit.Value),
            };

        var rows =
            from property in typeof(Criteria).GetProperties()
            let limit = (Limit)property.GetValue(null)!
            select $"| {property.Name} | {Value(limit)} | {limit.Meaning} |";
        GeneratedTable.Check("causes.md", "| Limit | Value | What it decides, and why |", rows);
    }

    [Fact]
    public void The_page_of_causes_has_the_programs_own_causes()
    {
        static string Fix(CauseType type) =>
            Regex.Replace(type.Fix!.Replace("{poolSetting}", "the pool's size"), @" ?\{\w+\}", "").Trim();
        static string Least(CauseType type) =>
            type.Kind is null || type.IsVague || type.Case is CauseCase.BlockedQuery or CauseCase.RedirectWait
                ? ""
                : Format.Time(type.StandsOutAboveMs(Thresholds.Default));

        var rows = CauseType
            .All.Where(type => type.Meaning is not null)
            .Select(type => $"| `{type.Id}` | {type.Meaning} | {Least(type)} | {Fix(type)} |");
        GeneratedTable.Check("causes.md", "| Id | What it means | Stands out above | What to do |", rows);
    }

    [Fact]
    public void The_page_of_messages_is_the_catalogue()
    {
        var rows =
            from entry in KnownMessage.All
            let signs = string.Join(", ", entry.Signs.Take(2).Select(sign => $"`{sign}`"))
            select $"| `{entry.Id}` | {signs} | {entry.Meaning} |";
        GeneratedTable.Check("messages.md", "| Id | Known by words such as | What it means |", rows);
    }

    // The docs' times give good figures, which are not the subject here.
    private static string Hurried(string line) =>
        line.Replace("--warm-up 30s --duration 10s", "--warm-up 5s --duration 5s");

    private static bool NeedsAnotherHostOrProcess(string[] words) =>
        words.Any(word =>
            (word.Contains(".example.com", StringComparison.Ordinal) && word.Contains("://", StringComparison.Ordinal))
            || word == "before.json"
            || word is "--ssh" or "--pid" or "--ec2" or "--ec2-cleanup"
        );

    private Task TryAsync(string[] words)
    {
        // A benchmark takes long, so only those are run whose results a later command reads.
        var isLoneBenchmark = words.Contains("--quick") && !words.Contains("--out");
        if (isLoneBenchmark || NeedsAnotherHostOrProcess(words))
            return CheckOptionsAsync(words);
        if (words[0] == "serve")
            return ServeAsync(words);

        // Each of these times hashes for ten seconds or more. Each is run with real timings elsewhere.
        return words[0] is "calibrate" or "size" ? RunInventedAsync(words) : RunAsync(words);
    }

    private static async Task CheckOptionsAsync(string[] words)
    {
        var help = (await Tsb.Run(words[0].StartsWith('-') ? "bench" : words[0], "--help")).Out;
        Assert.All(
            words.Where(word => word.StartsWith("--", StringComparison.Ordinal)),
            option => Assert.Contains($"{option} ", help)
        );
    }

    private async Task ServeAsync(string[] words)
    {
        StopServer();
        _server = Start(words);
        Assert.StartsWith("Listening", await _server.StandardOutput.ReadLineAsync(Token));
    }

    private async Task RunInventedAsync(string[] words)
    {
        // It runs in this process, whose current folder is another.
        bool IsPath(int index) => index > 0 && words[index - 1] is "--out" or "--from";
        var run = await Tsb.RunInvented([.. words.Select((word, index) => IsPath(index) ? _temp[word] : word)]);
        Assert.True(run.Exit == 0, $"tsb {string.Join(' ', words)}: {run.Error}");
    }

    private async Task RunAsync(string[] words)
    {
        using var process = Start(words);
        var errors = process.StandardError.ReadToEndAsync(Token);
        await process.StandardOutput.ReadToEndAsync(Token);
        await process.WaitForExitAsync(Token);

        // Whether a gate on real timings trips, or finds them too noisy, is the machine's affair.
        var isVerdict = process.ExitCode is 1 or 3 && words.Contains("--fail-on");
        Assert.True(process.ExitCode == 0 || isVerdict, $"tsb {string.Join(' ', words)}: {await errors}");
    }

    private Process Start(string[] arguments) =>
        Process.Start(
            new ProcessStartInfo(WorkerCommand.Self()[0], [.. WorkerCommand.Self().Skip(1), .. arguments])
            {
                WorkingDirectory = _temp.Root,
                RedirectStandardOutput = true,
                RedirectStandardError = true,
                Environment = { ["PFX_PASSWORD"] = "a password", ["TMPDIR"] = _temp.Root },
            }
        )!;

    private void StopServer()
    {
        _server?.Kill();
        _server?.WaitForExit();
        _server?.Dispose();
    }

    [GeneratedRegex(@"\| \[[^\]]+\]\((docs/[^)#]+)\)")]
    private static partial Regex PageLink();

    [GeneratedRegex(@"^tsb (.+?)\s*(?:#.*)?$", RegexOptions.Multiline)]
    private static partial Regex Command();
}
