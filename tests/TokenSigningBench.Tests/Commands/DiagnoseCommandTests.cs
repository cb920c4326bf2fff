namespace TokenSigningBench.Tests.Commands;

public sealed class DiagnoseCommandTests : IDisposable
{
    private readonly TempFolder _temp = new();

    public void Dispose() => _temp.Dispose();

    [Fact]
    public async Task A_folder_is_read_and_an_unreadable_file_is_named()
    {
        _temp.Write("in/wrong.extension", Samples.Token(4096));
        _temp.Write(
            "in/deeper/users.csv",
            string.Join('\n', Enumerable.Range(1, 500).Select(iterations => Samples.Identity(iterations)))
        );
        _temp.Write("in/notes.txt", "Nothing to see.");

        var run = await Tsb.Run(
            "diagnose",
            _temp["in"],
            _temp["in/wrong.extension"],
            "--json",
            "--out",
            _temp["ticket.md"]
        );

        Assert.Equal(
            (4096, "stand-in"),
            ((int)run.Json["keys"]![0]!["bits"]!, (string?)run.Json["keys"]![0]!["timingSource"])
        );
        Assert.Equal(
            498,
            run.Json["passwordHashes"]!.AsArray().Count(hash => (string?)hash!["timingSource"] == "extrapolated")
        );
        Assert.Contains("notes.txt", run.Error);
        Assert.StartsWith("# Diagnosis", File.ReadAllText(_temp["ticket.md"]));
    }

    [Theory]
    [InlineData("warning", 1)]
    [InlineData("error", 0)]
    public async Task Findings_fail_only_on_request(string level, int exit) =>
        Assert.Equal(exit, (await Tsb.Run("diagnose", _temp.Write("hash", Samples.Bcrypt), "--fail-on", level)).Exit);

    [Fact]
    public async Task Nothing_read_is_bad_input_and_a_secret_argument_is_not_repeated()
    {
        var run = await Tsb.Run("diagnose", _temp["missing"], Samples.Token());

        run.AssertRefused("no such file");
        Assert.DoesNotContain("eyJ", run.Error);
        Assert.DoesNotContain("MII", (await Tsb.Run("diagnose", Samples.PrivatePem())).Error);
    }

    [Fact]
    public async Task A_finding_about_a_pfx_names_it_and_not_another_form_of_its_key()
    {
        var password = _temp.Write("password", "a password");
        await Tsb.Run("certs", "new", "--key", "ec-p256", "--out", _temp["keys"], "--password-file", password);

        var findings = (await Tsb.Run("diagnose", _temp["keys"], "--password-file", password, "--json")).Json[
            "findings"
        ]!;

        Assert.Contains("signing.pfx is protected with AES", findings.ToJsonString());
    }

    [Fact]
    public async Task Out_never_overwrites_another_file()
    {
        var key = _temp.Write("key.pem", Samples.PrivatePem());

        (await Tsb.Run("diagnose", key, "--out", key)).AssertRefused("not overwritten");
        Assert.Equal(Samples.PrivatePem(), File.ReadAllText(key));
    }
}
