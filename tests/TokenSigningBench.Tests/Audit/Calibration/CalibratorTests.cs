using TokenSigningBench.Audit.Calibration;
using TokenSigningBench.Common.Documents;
using TokenSigningBench.Crypto.Timing;

namespace TokenSigningBench.Tests.Audit.Calibration;

public sealed class CalibratorTests
{
    private readonly InventedSampler _sampler = new()
    {
        MsPerHash = 0.002,
        SignMs = key =>
            key.Bits switch
            {
                256 => 0.03,
                384 => 0.9,
                521 => 0.3,
                _ => 2,
            },
    };

    [Theory]
    [InlineData(5)]
    [InlineData(250)]
    [InlineData(1000)]
    [InlineData(60_000)]
    public void Each_answer_is_the_strongest_that_fits_and_comes_in_time(double budgetMs)
    {
        var settings = Calibrate(new(budgetMs, Cores: 2));

        Assert.Equal(6, settings.Count);
        Assert.All(
            settings,
            setting => Assert.InRange(setting.MeasuredMs, (setting.Scheme == "bcrypt" ? 0.5 : 0.9) * budgetMs, budgetMs)
        );
        Assert.All(settings, setting => Assert.Equal(budgetMs > 10_000, setting.Source == TimingSource.Extrapolated));
        Assert.InRange(_sampler.SpentMs, 0, 11_500);
    }

    [Fact]
    public void The_rate_and_the_memory_are_shared_between_the_cores()
    {
        var argon2 = Assert.Single(
            Calibrate(new(250, Cores: 4, LoginsPerSecond: 50, MemoryBytes: 64 << 20), "argon2id")
        );

        Assert.InRange(argon2.MeasuredMs, 0.9 * 56, 56);
        Assert.InRange(argon2.MemoryKiB!.Value, 12_288, 16_384);
        Assert.True(argon2.MeetsMinimum);
    }

    [Fact]
    public void A_weak_setting_says_what_it_needs_and_gets_nothing_to_paste()
    {
        var budget = new HashBudget(100, Cores: 1, LoginsPerSecond: 20);
        var weak = Calibrate(budget, "pbkdf2-sha512")[0];

        Assert.False(weak.MeetsMinimum);
        Assert.InRange(weak.Needs!.BudgetMs, 132, 140);
        Assert.Equal(4, weak.Needs.Cores);

        var result = Calibrator.Calibrate(
            budget,
            Calibrator.Schemes("pbkdf2-sha512"),
            112,
            new InventedSampler
            {
                PoolLanes = 1,
                MsPerWork = _sampler.MsPerWork,
                FastMsPerWork = _sampler.FastMsPerWork,
                MsPerHash = _sampler.MsPerHash,
            },
            TestContext.Current.CancellationToken
        );
        Assert.Null(result.Recommended);
        Assert.Equal(weak.Needs, result.Needs);
        Assert.DoesNotContain("IterationCount", MarkdownRenderer.Render(CalibrationReport.Build(result)));
    }

    [Fact]
    public Task The_report_matches_its_snapshot()
    {
        var budget = new HashBudget(150, Cores: 4);
        var result = Calibrator.Calibrate(
            budget,
            Calibrator.Schemes(null),
            128,
            _sampler,
            TestContext.Current.CancellationToken
        );
        return Verify(MarkdownRenderer.Render(CalibrationReport.Build(result)));
    }

    [Theory]
    [InlineData("--budget 0ms", "must be above zero")]
    [InlineData("--budget 0", "must be above zero")]
    [InlineData("--budget 250", "one of the units ms, s")]
    [InlineData("--budget 3fortnights", "one of the units")]
    [InlineData("--memory 900TiB", "more than this machine has")]
    [InlineData("--memory 1KiB", "under Argon2's least")]
    [InlineData("--scheme bcript", "Did you mean 'bcrypt'?")]
    [InlineData("--strength 100", "Choose from: 112, 128, 192")]
    public async Task An_impossible_budget_is_refused(string line, string message) =>
        (await Tsb.Run(["calibrate", .. line.Split(' ')])).AssertRefused(message);

    private IReadOnlyList<CalibratedSetting> Calibrate(HashBudget budget, string? scheme = null) =>
        Calibrator
            .Calibrate(budget, Calibrator.Schemes(scheme), 112, _sampler, TestContext.Current.CancellationToken)
            .Settings;
}
