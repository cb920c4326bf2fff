using System.Text.RegularExpressions;
using TokenSigningBench.Common.Documents;
using TokenSigningBench.Common.Files;

namespace TokenSigningBench.Tests.Commands;

/// <summary>The <c>--out</c> of <c>diagnose</c>, <c>size</c> and <c>calibrate</c>.</summary>
public sealed class AnswerFileTests : IDisposable
{
    private readonly TempFolder _temp = new();

    public AnswerFileTests() => _temp.Write("users", Samples.Identity());

    public void Dispose() => _temp.Dispose();

    [Theory]
    [InlineData("diagnose @users")]
    [InlineData("size --logins 5/s")]
    [InlineData("calibrate --cores 4")]
    public async Task A_json_name_gets_what_json_prints(string line)
    {
        var printed = await Run($"{line} --json");

        Assert.Equal(0, (await Run($"{line} --out @answer.json")).Exit);

        static string Undated(string json) => Regex.Replace(json, "\"at\": \".*\"", "");
        Assert.Equal(Undated(printed.Out), Undated(File.ReadAllText(_temp["answer.json"])));
    }

    [Fact]
    public async Task An_edited_report_is_refused_before_the_work()
    {
        await Run("diagnose @users --out @ticket.md");
        var edited = "My note\n" + File.ReadAllText(_temp["ticket.md"]);
        _temp.Write("ticket.md", edited);

        var again = await Run("diagnose @users --out @ticket.md");

        again.AssertRefused("not overwritten");
        Assert.Empty(again.Out);
        Assert.Equal(edited, File.ReadAllText(_temp["ticket.md"]));
    }

    [Fact]
    public async Task An_empty_file_and_then_the_unedited_report_are_replaced_and_stay_private()
    {
        AtomicFile.Write(_temp["ticket.md"], "", ownerOnly: true);

        Assert.Equal(0, (await Run("diagnose @users --out @ticket.md")).Exit);
        Assert.Equal(0, (await Run("size --logins 5/s --out @ticket.md")).Exit);
        Assert.Contains("cores", File.ReadAllText(_temp["ticket.md"]));

        if (!OperatingSystem.IsWindows())
            Assert.Equal(UnixFileMode.UserRead | UnixFileMode.UserWrite, File.GetUnixFileMode(_temp["ticket.md"]));
    }

    [Fact]
    public void A_file_that_appears_during_the_work_is_kept()
    {
        var report = Assert.Single(ReportFile.Claim(_temp["ticket.md"], "diagnosis"));
        _temp.Write("ticket.md", "Mine");

        Assert.Throws<InputException>(() => report.Write(0, new Document("Diagnosis", [])));

        Assert.Equal("Mine", File.ReadAllText(_temp["ticket.md"]));
    }

    [Theory]
    [InlineData("--keep-trace @x --out @x")]
    [InlineData("--keep-trace @./x --out @x")]
    [InlineData("--keep-trace @folder/diagnosis.md --out @folder/")]
    public async Task The_trace_and_the_report_cannot_share_a_file(string options) =>
        (await Run($"diagnose --pid {Environment.ProcessId} --duration 1ms {options}")).AssertRefused(
            "each needs its own file"
        );

    private Task<Tsb> Run(string line) =>
        Tsb.RunInvented([
            .. line.Split(' ').Select(word => word.StartsWith('@') ? Path.Join(_temp.Root, word[1..]) : word),
        ]);
}
