using System.CommandLine;
using System.Net;
using System.Net.Sockets;
using TokenSigningBench.Commands;
using TokenSigningBench.Output;

namespace TokenSigningBench.Tests.Commands;

/// <summary>Walks the command tree, so that a new option is covered too.</summary>
public sealed class PathOptionTests : IDisposable
{
    private const string Client = "--client-id web --redirect-uri http://127.0.0.1:8400/callback";

    // Enough for each command to reach its options. The port is taken and refuses, so each ends soon after.
    private static readonly Dictionary<string, string> Lines = new()
    {
        ["bench"] = "--ssh @host --ssh-config none --cert @key --out @out",
        ["diagnose"] = $"@url {Client} --user alice --user-password-file @secret",
        ["calibrate"] = "",
        ["certs"] = "--certs @key",
        ["certs new"] = "--key ec-p256 --password-file @secret --out @out",
        ["certs rotate"] = "--from @key --server openiddict --key ec-p256 --password-file @secret --out @out",
        ["size"] = "--logins 1/s",
        ["serve"] = "--port @port --hash pbkdf2-sha256:1 --client-secret-hash pbkdf2-sha256:1",
        ["load"] = $"@url {Client} --users @users --rate 1/s --out @out",
        ["report"] = "@run",
    };

    private readonly TempFolder _temp = new();
    private readonly Socket _port = new(SocketType.Stream, ProtocolType.Tcp);

    public static TheoryData<string, string> Options
    {
        get
        {
            static IEnumerable<(string, string)> Walk(Command command, string path) =>
                command
                    .Options.Where(UsageError.TakesPath)
                    .Select(option => (path, option.Name))
                    .Concat(
                        command
                            .Subcommands.Where(each => !each.Hidden)
                            .SelectMany(each => Walk(each, $"{path} {each.Name}".Trim()))
                    );

            var terminal = new Terminal(TextWriter.Null, TextWriter.Null);
            string[] verbs =
            [
                .. new TsbCommand(terminal, new InventedSampler(), []).Subcommands.Select(command => command.Name),
            ];
            return
            [
                .. Walk(new TsbCommand(terminal, new InventedSampler(), verbs), ""),
                ("serve", "--database"),
                ("report", ""),
            ];
        }
    }

    public void Dispose()
    {
        _port.Dispose();
        _temp.Dispose();
    }

    [Theory]
    [MemberData(nameof(Options))]
    public async Task No_path_gives_an_unexpected_error(string command, string option)
    {
        Assert.SkipWhen(OperatingSystem.IsWindows(), "Windows has no /dev/zero.");
        _port.ExclusiveAddressUse = true;
        _port.Bind(new IPEndPoint(IPAddress.Loopback, 0));

        // Through a link, so that a fault could replace only that.
        var endless = File.CreateSymbolicLink(_temp["endless"], "/dev/zero").FullName;
        string[] places = [Directory.CreateDirectory(_temp["folder"]).FullName, _temp["no/such/file"]];

        // Both are good places for certificates, and making an RSA-8192 key goes on after it is cancelled.
        string[] paths = (command, option) is ("certs", "--certs") ? ["", endless] : ["", .. places, endless];
        foreach (var path in paths)
        {
            // Some of these are good values, whose work need not be finished.
            using var enough = new CancellationTokenSource(
                TimeSpan.FromSeconds(command is "serve" && path != "" ? 1 : 60)
            );
            using var errors = new StringWriter();
            var line = Line(command, option, option == "--database" ? $"sqlite:{path}" : path);

            var exit = await Cli.RunAsync(
                line,
                new(TextWriter.Null, TextWriter.Synchronized(errors)),
                new InventedSampler(),
                enough.Token
            );

            Assert.False(errors.ToString().Contains("Unexpected", StringComparison.Ordinal), $"'{path}': {errors}");
            Assert.True(path != "" || exit == 2, $"An empty path gave exit {exit}: {errors}");
        }

        Assert.Equal("/dev/zero", new FileInfo(endless).LinkTarget);
    }

    private string[] Line(string command, string option, string value)
    {
        var port = ((IPEndPoint)_port.LocalEndPoint!).Port;
        var words = $"{command} {Lines[command]}".Split(' ', StringSplitOptions.RemoveEmptyEntries).ToList();
        if (words.IndexOf(option) is >= 0 and var at)
            words.RemoveRange(at, 2);

        string Fill(string word) =>
            word switch
            {
                "@url" => $"http://127.0.0.1:{port}",
                "@host" => $"ssh://127.0.0.1:{port}",
                "@port" => $"{port}",
                "@key" => _temp.Write("key.pem", Samples.PrivatePem()),
                "@secret" => _temp.Write("secret", "a long password"),
                "@users" => _temp.Write("users.csv", "alice,password"),
                "@run" => Path.Combine(Peer.Repository, "results", "reference", "default"),
                "@out" => _temp[Path.GetRandomFileName()],
                _ => word,
            };
        return [.. words.Select(Fill), .. option is "" ? [value, "--out", Fill("@out")] : new[] { option, value }];
    }
}
