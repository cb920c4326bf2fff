using System.CommandLine;
using System.Globalization;
using System.Text;
using System.Text.RegularExpressions;
using TokenSigningBench.Benchmarks.Runs;
using TokenSigningBench.Commands;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Crypto.Timing;
using TokenSigningBench.Output;
using TokenSigningBench.Tests.Benchmarks;

namespace TokenSigningBench.Tests.Snapshots;

/// <summary>
/// What each command prints, as text and as JSON, from invented timings. Scripts and people rely on both.
/// </summary>
public sealed partial class CommandSnapshots : IDisposable
{
    private readonly TempFolder _temp = new();

    public CommandSnapshots()
    {
        _temp.Write("token", Samples.Token(8192));
        _temp.Write("jwks", Samples.Jwks(4096));
        _temp.Write(
            "users",
            $"{Samples.Identity()}\n{Samples.Identity()}\n{Samples.Identity(10_000, prf: 1)}\n{Samples.Bcrypt}\n"
        );
        _temp.Write("realm", Samples.Realm());
        _temp.Write("password", "a password");
        var everything = SuiteTests.Everything();
        var usual = everything with { Measurements = [.. everything.Measurements.Take(17)] };
        var load = Invented.Measurement("load/login/5", 50, new()) with
        {
            Load = new("login", 5, 20, 5, 50, 60, 70, 100, 0, 0, 40, 0.1, null) { ServerCores = 2 },
        };
        Save("before", usual);
        Save(
            "after",
            usual with
            {
                Measurements = [.. usual.Measurements.Take(3).Select(m => m with { MeanMs = 2 * m.MeanMs })],
            }
        );
        Save("load", usual with { Measurements = [load], Suites = [new("load", [load.Id])] });
    }

    public void Dispose() => _temp.Dispose();

    [Theory]
    [InlineData("diagnose", "diagnose @token @users --observed 500ms")]
    [InlineData("diagnose-openiddict", "diagnose @jwks @users --server openiddict --flow hybrid --observed 150ms")]
    [InlineData("diagnose-keycloak", "diagnose @realm --observed 500ms")]
    [InlineData("calibrate", "calibrate --cores 4")]
    [InlineData("calibrate-peak", "calibrate --budget 500ms --logins 50/s --cores 4 --memory 256MiB --strength 128")]
    [InlineData("calibrate-keycloak", "calibrate --server keycloak --cores 4")]
    [InlineData("size", "size --logins 200/s --refreshes 100/s --key rsa-4096 --nodes 3 --headroom 50%")]
    [InlineData(
        "size-openiddict",
        "size @users --server openiddict --logins 20/s --introspections 9/s --userinfo 9/s --client-credentials 9/s"
    )]
    [InlineData("size-keycloak", "size --server keycloak --users 5000 --window 15m --refreshes 50/s")]
    [InlineData("size-signer", "size --logins 20/s --signer-latency 30ms --hash bcrypt:10 --from @before")]
    [InlineData("size-load", "size --logins 20/s --key rsa-2048 --from @load")]
    [InlineData("report", "report @before")]
    [InlineData("report-load", "report @load --price load=0.1")]
    [InlineData("report-comparison", "report @before @after --out @out --fail-on slower:10% --price before=0.1")]
    [InlineData("bench-list", "bench --list")]
    [InlineData("certs-rsa", "certs new --key rsa-2048 --out @keys --password-file @password")]
    [InlineData("certs-ec", "certs new --key ec-p256 --out @keys --password-file @password")]
    [InlineData("certs-enc", "certs new --key rsa-2048 --use enc --out @keys --password-file @password")]
    [InlineData(
        "certs-rotate",
        "certs rotate --from @jwks --server openiddict --key ec-p256 --out @keys --password-file @password"
    )]
    [InlineData("certs-rotate-keycloak", "certs rotate --from @jwks --server keycloak")]
    [InlineData("load-realm", "load --make-realm @made.json")]
    public async Task Output(string name, string line)
    {
        string[] words = [.. line.Split(' ').Select(word => word.StartsWith('@') ? _temp[word[1..]] : word)];
        var text = await Tsb.RunInvented(words);
        RemoveWritten();
        var json = await Tsb.RunInvented([.. words, "--json"]);

        var isBrief = words[0] is "diagnose" or "calibrate" or "size";
        var details = isBrief ? (await Tsb.RunInvented([.. words, "--details"])).Out : "";
        if (isBrief)
        {
            var lines = text.Out.Split('\n');
            Assert.InRange(lines.Length, 3, 40);
            Assert.Contains(
                lines.Take(8),
                first =>
                    first.Contains("Do this", StringComparison.Ordinal)
                    || first.Contains("Fix:", StringComparison.Ordinal)
            );
        }

        var all = $"tsb {line}\nexit {text.Exit}\n{text.Error}\n{text.Out}\n{details}{json.Out}";
        await Verify(Steady(all, name.StartsWith("certs", StringComparison.Ordinal))).UseFileName(name);
    }

    [Fact]
    public Task Flags()
    {
        var list = new StringBuilder();
        void Walk(Command command, string path)
        {
            foreach (var argument in command.Arguments)
                list.AppendLine(CultureInfo.InvariantCulture, $"{path} <{argument.Name}>");
            foreach (var option in command.Options.OrderBy(option => option.Name, StringComparer.Ordinal))
            {
                var byDefault = option.HasDefaultValue ? $" = {option.GetDefaultValue()}" : "";
                list.AppendLine(
                    CultureInfo.InvariantCulture,
                    $"{path} {string.Join('|', [option.Name, .. option.Aliases])}{byDefault}"
                );
            }

            foreach (var subcommand in command.Subcommands)
                Walk(subcommand, $"{path} {subcommand.Name}");
        }

        var terminal = new Terminal(TextWriter.Null, TextWriter.Null);
        string[] verbs =
        [
            .. new TsbCommand(terminal, Sampler.Instance, []).Subcommands.Select(command => command.Name),
        ];
        Walk(new TsbCommand(terminal, Sampler.Instance, verbs), "tsb");
        return Verify(list.ToString()).UseFileName("flags");
    }

    // Each line runs twice, and no command overwrites what it wrote.
    private void RemoveWritten()
    {
        File.Delete(_temp["made.json"]);
        foreach (var folder in new[] { _temp["out"], _temp["keys"] }.Where(Directory.Exists))
            Directory.Delete(folder, recursive: true);
    }

    private void Save(string label, Run run) =>
        _temp.Write($"{label}/run.json", Json.Write(run with { Label = label }));

    private string Steady(string text, bool hasNewKey)
    {
        text = text.Replace(_temp.Root.Replace(@"\", @"\\"), "@").Replace(_temp.Root, "@");
        text = Separator().Replace(text, "@/");
        text = LongFraction()
            .Replace(
                text,
                digits =>
                    double.Parse(digits.Value, CultureInfo.InvariantCulture)
                        .ToString("G7", CultureInfo.InvariantCulture)
            );
        text = hasNewKey ? DateOrKeyId().Replace(text, "…") : text;
        return TrailingSpace().Replace(text.ReplaceLineEndings("\n"), "");
    }

    [GeneratedRegex(@"@\\+")]
    private static partial Regex Separator();

    [GeneratedRegex(@"\d+\.\d{8,}")]
    private static partial Regex LongFraction();

    [GeneratedRegex(@"\d{4}-\d\d-\d\d(?:[T ]\d\d:[\d:+.]+)?|[0-9A-F]{40}(?=RS256|\b)|[\w-]{43}")]
    private static partial Regex DateOrKeyId();

    [GeneratedRegex(" +$", RegexOptions.Multiline)]
    private static partial Regex TrailingSpace();
}
