using System.Globalization;
using TokenSigningBench.Benchmarks;
using TokenSigningBench.Benchmarks.Reports;
using TokenSigningBench.Benchmarks.Runs;
using TokenSigningBench.Benchmarks.Suites;
using TokenSigningBench.Common.Documents;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Output;

namespace TokenSigningBench.Tests.Common;

public sealed class RunReportTests
{
    private static readonly Plan Default = Plan.Create([DefaultSuite.Suite], new(), []);

    [Theory]
    [InlineData("en-US")]
    [InlineData("de-DE")]
    public Task Every_format_matches_its_snapshot(string culture)
    {
        CultureInfo.CurrentCulture = new CultureInfo(culture);
        var run = Invented.Run(Default, Invented.TypicalMs);
        var formats = string.Join(
            "\n=====\n",
            MarkdownRenderer.Render(RunReport.Build(run)),
            InTerminal(run),
            CsvRenderer.Render(run),
            Json.Write(run with { Suites = [], Measurements = [run.Measurements[0], run.Measurements[^1]] })
        );

        return Verify(formats).IgnoreParameters().DisableRequireUniquePrefix();
    }

    [Theory]
    [InlineData(1.04, 0.001, "makes no measurable difference")]
    [InlineData(1.10, 0.10, "makes no measurable difference")]
    [InlineData(0.80, 0.10, "was too noisy to judge")]
    [InlineData(2.00, 0.10, "changes the time to 2.00 ±")]
    [InlineData(60.0, 1.50, "was too noisy to judge")]
    [InlineData(1.20, 0.01, "changes the time to 1.20 ± 0.02× at RSA-2048")]
    public void A_difference_counts_only_beyond_the_noise_and_five_percent(double factor, double error, string verdict)
    {
        var run = Invented.Run(Default, c => Invented.TypicalMs(c) * (c.Work.Algorithm == "RS512" ? factor : 1), error);

        Assert.Contains(
            Conclusions(run),
            sentence => sentence.StartsWith($"RS512 in place of RS256 {verdict}", StringComparison.Ordinal)
        );
        Assert.Equal(error > 0.05, Conclusions(run).Any(sentence => sentence.Contains("noisy")));
    }

    [Fact]
    public void Noise_that_could_hide_a_large_difference_is_not_called_no_difference() =>
        Assert.DoesNotContain(
            Conclusions(Invented.Run(Default, Invented.TypicalMs, error: 2)),
            sentence => sentence.Contains("no measurable difference")
        );

    [Fact]
    public void Es256_is_not_recommended_where_it_is_no_faster() =>
        Assert.DoesNotContain(
            Conclusions(Invented.Run(Default, c => c.Work.Algorithm == "ES256" ? 5 : Invented.TypicalMs(c))),
            sentence => sentence.Contains("ES256")
        );

    [Fact]
    public void No_key_is_recommended_without_the_baseline() =>
        Assert.DoesNotContain(
            Conclusions(Invented.Run(Plan.Create([DefaultSuite.Suite], new(), ["4096", "8192"]), Invented.TypicalMs)),
            sentence => sentence.Contains("We recommend")
        );

    [Fact]
    public void A_label_stays_text_in_every_format()
    {
        var run = Invented.Run(Default, Invented.TypicalMs) with { Label = "=1+1|<script>[red]*\u001b[2J\n# x" };

        Assert.StartsWith(
            @"# TokenSigningBench: =1+1\|\<script\>\[red\]\* \[2J \# x" + "\n",
            MarkdownRenderer.Render(RunReport.Build(run))
        );
        Assert.StartsWith("TokenSigningBench: =1+1|<script>[red]* [2J # x", InTerminal(run));
        Assert.Contains(",\"'=1+1|", CsvRenderer.Render(run));
    }

    [Fact]
    public void The_terminal_report_fits_100_columns() =>
        Assert.All(
            InTerminal(Invented.Run(Default, Invented.TypicalMs, error: 0.2)).Split('\n'),
            line => Assert.InRange(line.TrimEnd().Length, 0, 100)
        );

    [Theory]
    [InlineData(0.012345, "0.0123")]
    [InlineData(9.996, "10.0")]
    [InlineData(1234.5678, "1,235")]
    [InlineData(0, "0")]
    public void Numbers_have_three_significant_digits(double value, string text) =>
        Assert.Equal(text, Format.Number(value));

    internal static IReadOnlyList<string> Conclusions(Run run) =>
        RunReport.Build(run).Blocks.OfType<Bullets>().SingleOrDefault()?.Items ?? [];

    internal static string InTerminal(Run run)
    {
        using var text = new StringWriter();
        new Terminal(text, TextWriter.Null).Show(json: false, run, () => RunReport.Build(run));
        return text.ToString();
    }
}
