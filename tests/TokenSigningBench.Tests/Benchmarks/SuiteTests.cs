using TokenSigningBench.Benchmarks;
using TokenSigningBench.Benchmarks.Reports;
using TokenSigningBench.Benchmarks.Runs;
using TokenSigningBench.Benchmarks.Suites;
using TokenSigningBench.Commands;
using TokenSigningBench.Common.Documents;
using TokenSigningBench.Crypto.Passwords;
using TokenSigningBench.Tests.Common;

namespace TokenSigningBench.Tests.Benchmarks;

public sealed class SuiteTests
{
    private static readonly SuiteOptions Small = new()
    {
        Iterations = [50],
        Costs = [4],
        Hashes =
        [
            Argon2Scheme.Id.At(1024, 1),
            Argon2Scheme.Id.At(1024, 1) with
            {
                Parallelism = 2,
            },
            ScryptScheme.Instance.At(8, 8, 1),
        ],
        Threads = [2],
        Self = WorkerCommand.Self(),
    };

    public static TheoryData<string> Suites => [.. SuiteCatalogue.All.Skip(1).Select(suite => suite.Name)];

    [Theory]
    [MemberData(nameof(Suites))]
    public async Task Every_case_passes_its_own_check(string name)
    {
        Assert.SkipWhen(name == "gc" && Environment.ProcessorCount == 1, "Server GC needs two cores.");
        using var fixtures = new Fixtures(await SharedCertificates.GetAsync());

        // The collector's modes all run the same cases, so the quickest two stand for the rest.
        string[] filters = name == "gc" ? ["rsa-2048", "27500"] : [];

        Assert.All(
            Plan.Create(SuiteCatalogue.Select([name]), Small, filters).Cases,
            c => Assert.NotNull(c.Prepare(fixtures).Invoke())
        );
    }

    [Fact]
    public Task The_conclusions_match_their_snapshot()
    {
        var run = Everything();

        Assert.All(RunReportTests.InTerminal(run).Split('\n'), line => Assert.InRange(line.TrimEnd().Length, 0, 100));
        return Verify(string.Join('\n', RunReportTests.Conclusions(run)));
    }

    [Fact]
    public void A_report_survives_any_filter()
    {
        var run = Everything();

        Assert.All(
            run.Measurements,
            m =>
                Assert.Contains(
                    RunReport.Build(run with { Measurements = [m] }).Blocks,
                    block => block is Table { IsDetail: false }
                )
        );
        Assert.All(
            run.Measurements,
            m =>
                Assert.DoesNotContain(
                    "NaN",
                    MarkdownRenderer.Render(
                        RunReport.Build(run with { Measurements = [.. run.Measurements.Where(other => other != m)] })
                    )
                )
        );
    }

    [Fact]
    public void The_fit_finds_a_line_that_was_planted()
    {
        var line = LinearFit.Of([
            .. new[] { 1.0, 10, 1000, 100_000 }.Select(x => (x, Invented.Measurement("", 0.002 + (0.0003 * x), new()))),
        ]);

        Assert.Equal(
            (0.002, 0.0003, 0),
            (Math.Round(line.Intercept, 9), Math.Round(line.Slope, 9), Math.Round(line.WorstMiss, 9))
        );
    }

    [Theory]
    [InlineData("bench bcript", "Did you mean 'bcrypt'?", 2)]
    [InlineData("bench --cost 12", "It belongs to 'bcrypt'", 2)]
    [InlineData("bench iterations --iterations 27,500", "Write 27500", 2)]
    [InlineData("bench bcrypt --cost 32", "from 4 to 31", 2)]
    public async Task A_bad_value_is_explained(string line, string message, int exit) =>
        (await Tsb.Run(line.Split(' '))).AssertRefused(message, exit);

    internal static Run Everything() =>
        Invented.Run(
            Plan.Create(SuiteCatalogue.All, new() { Threads = [1, 4] }, []),
            c =>
                c.Work switch
                {
                    { Implementation: "fast" or "floor" } => Invented.TypicalMs(c) / 3,
                    { Implementation: "konscious", Hash: { } hash } => Argon2Scheme.Id.Work(hash) / 500,
                    { Hash: { } hash, Threads: null }
                        when !hash.Scheme.StartsWith("pbkdf2", StringComparison.Ordinal) => PasswordSchemes
                        .Get(hash.Scheme)
                        .Work(hash) / 1000,
                    { Threads: 4, Hash: not null } => Invented.TypicalMs(c) / 1.5,
                    { Variant: "PFX loaded per token" } => Invented.TypicalMs(c) + 8,
                    _ => Invented.TypicalMs(c),
                }
        );
}
