using Microsoft.Data.Sqlite;
using TokenSigningBench.Benchmarks.Reports;
using TokenSigningBench.Benchmarks.Runs;
using TokenSigningBench.Commands;

namespace TokenSigningBench.Tests.Commands;

/// <summary>No command replaces a user's file, waits for ever, repeats a secret or leaves half a file.</summary>
public sealed class HarmlessnessTests : IDisposable
{
    private static readonly string Reference = Path.Combine(Peer.Repository, "results", "reference", "default");

    private readonly TempFolder _temp = new();

    public void Dispose() => _temp.Dispose();

    [Theory]
    [InlineData("report.md")]
    [InlineData("report.html")]
    [InlineData("key-size.svg")]
    public async Task A_report_does_not_replace_one_that_was_edited(string name)
    {
        var edited = File.ReadAllText(Path.Combine(Reference, name)) + "My note";
        _temp.Write($"mine/{name}", edited);

        (await Tsb.Run("report", Reference, "--out", _temp["mine"])).AssertRefused("not overwritten");

        Assert.Equal(edited, File.ReadAllText(Assert.Single(Directory.GetFiles(_temp["mine"]))));
    }

    [Fact]
    public async Task Showing_a_run_leaves_its_folder_alone()
    {
        _temp.Write("run/run.json", File.ReadAllText(Path.Combine(Reference, "run.json")));
        var report = _temp.Write("run/report.md", "# TokenSigningBench: with my notes");

        Assert.Equal(0, (await Tsb.Run("report", _temp["run"])).Exit);

        Assert.Equal("# TokenSigningBench: with my notes", File.ReadAllText(report));
        Assert.Equal(2, Directory.GetFiles(_temp["run"]).Length);
    }

    [Fact]
    public void A_run_refuses_a_folder_with_a_chart_before_it_starts()
    {
        _temp.Write("run/key-size.svg", "Mine");

        Assert.Contains(
            "SVG chart",
            Assert.Throws<TokenSigningBench.Common.InputException>(() => RunFolder.Claim(_temp["run"])).Message
        );
    }

    [Fact]
    public void A_comparison_gets_a_new_folder_each_time()
    {
        _temp.Write("old.json", File.ReadAllText(Path.Combine(Reference, "run.json")));

        Shell("tsb report old.json old.json & tsb report old.json old.json; wait");

        Assert.Equal(2, Directory.GetFiles(_temp["results"], "report.md", SearchOption.AllDirectories).Length);
    }

    [Theory]
    [InlineData("CREATE TABLE Notes (Text)")]
    [InlineData("CREATE TABLE Users (Id); INSERT INTO Users VALUES (1)")]
    public async Task Another_programs_database_is_refused_untouched(string sql)
    {
        using (var connection = new SqliteConnection($"Data Source={_temp["theirs.db"]};Pooling=false"))
        {
            connection.Open();
            using var command = new SqliteCommand(sql, connection);
            command.ExecuteNonQuery();
        }

        var before = File.ReadAllBytes(_temp["theirs.db"]);

        (await Tsb.Run("serve", "--port", "0", "--database", $"sqlite:{_temp["theirs.db"]}")).AssertRefused(
            "empty or made by tsb serve"
        );

        Assert.Equal(before, File.ReadAllBytes(Assert.Single(Directory.GetFiles(_temp.Root))));
    }

    [Theory]
    [InlineData("diagnose --from-env S3CR3T")]
    [InlineData("size --logins 1/s u:S3CR3T@host")]
    [InlineData("report u:S3CR3T@host")]
    [InlineData("certs rotate --server openiddict --from u:S3CR3T@host")]
    public async Task A_secret_in_the_wrong_place_is_not_repeated(string line)
    {
        var run = await Tsb.RunInvented(line.Split(' '));

        Assert.Equal(2, run.Exit);
        Assert.DoesNotContain("S3CR3T", run.Out + run.Error);
    }

    [Fact]
    public void A_pipe_in_a_folder_is_not_waited_for_and_one_that_is_named_yields_to_a_signal()
    {
        _temp.Write("inputs/users.csv", $"id,hash\n1,{Samples.Bcrypt}");

        Assert.Contains("bcrypt", Shell("mkfifo pipe; ln -s ../pipe inputs/link; tsb diagnose inputs"));

        // Opening the other end returns once tsb has opened its own, and so is reading.
        Assert.Equal(
            "130\n",
            Shell("\"$@\" diagnose inputs --password-file pipe & exec 3>pipe; kill $!; wait $!; echo $?")
        );
    }

    [Theory]
    [InlineData("tsb --help 2>&1 >/dev/full")]
    [InlineData("tsb size --help 2>&1 >/dev/full")]
    [InlineData("ulimit -f 1; DOTNET_EnableWriteXorExecute=0 tsb load --make-realm realm.json 2>&1")]
    public void A_write_that_fails_is_a_clear_error_and_leaves_nothing(string script)
    {
        var printed = Shell($"{script}; echo $?");

        Assert.Matches(@"\Aerror: (?!Unexpected).*\n2\n\z", printed);
        Assert.Empty(Directory.GetFiles(_temp.Root));
    }

    [Fact]
    public void A_labels_control_characters_are_inert_in_the_csv() =>
        Assert.Contains("a [31m  b", CsvRenderer.Render(RunReader.Read(Reference) with { Label = "a\e[31m\a\u202eb" }));

    private string Shell(string script)
    {
        Assert.SkipUnless(OperatingSystem.IsLinux(), "This needs Linux's devices.");
        return Peer.Run(
            "bash",
            [
                "-c",
                $"cd \"$0\"; self=(\"$@\"); tsb() {{ \"${{self[@]}}\" \"$@\"; }}; {script}",
                _temp.Root,
                .. WorkerCommand.Self(),
            ]
        );
    }
}
