using TokenSigningBench.Common.Text;
using TokenSigningBench.Diagnostics.Model;
using TokenSigningBench.Diagnostics.Reports;
using static TokenSigningBench.Tests.Diagnostics.Stages.InventedLogins;

namespace TokenSigningBench.Tests.Diagnostics.Stages;

/// <summary>Whether a fix worked, by a diagnosis from before it and one from after.</summary>
public sealed class ChangeTests
{
    private static readonly Span Stall = Risk with { Ms = 3000 };

    [Fact]
    public void A_cause_that_is_gone_is_fixed()
    {
        var change = Compare(Of(20, Orders), Of(20));

        Assert.Equal((Cure.Fixed, Trend.Faster, GateVerdict.Passed), Verdicts(change));
        Assert.StartsWith(
            "It is fixed. Logins got faster by 400 ms (83%): the mean went from 480 ms to 80",
            change.Summary
        );
        Assert.Equal(
            ("slow-query", 400, 0),
            (change.Changes.Single().Id, change.Changes[0].BeforeMs, change.Changes[0].AfterMs)
        );
    }

    [Fact]
    public void A_cause_that_is_only_smaller_is_not_fixed() =>
        Assert.Equal(
            (Cure.NotFixed, Trend.Faster, GateVerdict.Passed),
            Verdicts(Compare(Of(20, Orders), Of(20, Orders with { Ms = 100 })))
        );

    [Fact]
    public void Two_healthy_days_have_nothing_to_fix() =>
        Assert.Equal((Cure.NothingToFix, Trend.Same, GateVerdict.Passed), Verdicts(Compare(Of(20), Of(30))));

    [Fact]
    public void A_new_slow_step_fails_the_gate() =>
        Assert.Equal((Cure.Worse, Trend.Slower, GateVerdict.Failed), Verdicts(Compare(Of(20), Of(20, Orders))));

    [Theory]
    [InlineData(500)]
    [InlineData(200)]
    public void An_outage_is_never_faster_than_the_slow_day_before_it(int status)
    {
        var change = Compare(
            Of(20, Orders),
            Of(0).And(20, "POST /Account/Login", status, new Span(SpanKind.Framework, 1))
        );

        Assert.Equal((Cure.Worse, Trend.Unknown, GateVerdict.Failed), Verdicts(change));
        Assert.DoesNotContain("faster", change.Summary);
    }

    [Fact]
    public void An_outage_that_has_ended_is_fixed_though_its_times_cannot_be_compared() =>
        Assert.Equal(
            (Cure.Fixed, Trend.Unknown, GateVerdict.Passed),
            Verdicts(Compare(Of(0).And(20, token => token with { Status = 500 }), Of(20)))
        );

    [Fact]
    public void An_outage_that_goes_on_is_not_fixed()
    {
        var outage = Of(10).And(10, token => token with { Status = 500 });

        Assert.Equal((Cure.NotFixed, Trend.Unknown, GateVerdict.Failed), Verdicts(Compare(outage, outage)));
    }

    [Fact]
    public void Too_few_logins_cannot_show_that_a_rare_fault_is_gone()
    {
        AssertCannotTell(Of(95).And(5, Stall), Of(10), "could have missed it");
        Assert.Equal(Cure.Fixed, Compare(Of(95).And(5, Stall), Of(100)).Cure);
    }

    [Fact]
    public void Another_hour_cannot_show_that_the_fault_of_one_hour_is_gone() =>
        AssertCannotTell(Of(20).At(9).And(20, Stall).At(10).And(20), Of(0).At(14).And(60), "09:00");

    [Fact]
    public void Evidence_without_the_faulty_step_cannot_tell() =>
        AssertCannotTell(
            Of(20, Orders),
            Of(0).And(20, "POST /Account/Login", 302, new Span(SpanKind.PasswordHash, 70)),
            "no request to POST /connect/token"
        );

    [Fact]
    public void Logins_in_turn_cannot_show_that_a_fault_under_load_is_gone()
    {
        var before = new InventedLogins { AtOnce = 1 }.And(6);
        before.AtOnce = 24;

        AssertCannotTell(
            before.And(24, new Span(SpanKind.Starved, 900)),
            new InventedLogins { AtOnce = 1 }.And(6),
            "no such load"
        );
    }

    [Fact]
    public void Evidence_that_shows_no_parts_cannot_tell_that_one_is_gone() =>
        AssertCannotTell(
            Of(20, Risk),
            new InventedLogins { Sees = [] }.And(20, new Span(SpanKind.Framework, Risk.Ms)),
            "need not show outgoing-call"
        );

    [Fact]
    public void A_warm_server_cannot_show_that_a_cold_start_is_gone()
    {
        var before = Of(20).At(10).And(1, new Span(SpanKind.Framework, 4000)).And(20);

        AssertCannotTell(before, Of(200), "no login after a start");
        Assert.Equal(Cure.Fixed, Compare(before, Of(20).At(10).And(20)).Cure);
    }

    [Fact]
    public void A_login_with_a_step_left_out_is_not_faster()
    {
        var change = Compare(
            Of(20, new Span(SpanKind.Framework, 100)),
            Of(0).And(20, "POST /Account/Login", 302, new Span(SpanKind.PasswordHash, 70))
        );

        Assert.Equal((Trend.Unknown, GateVerdict.Inconclusive), (change.Trend, change.Judge(0.1).Verdict));
        Assert.Contains("Only one side has GET /connect/authorize", change.Summary);
    }

    [Fact]
    public void Evidence_with_a_gap_cannot_tell()
    {
        var after = Of(20);
        after.Caveats.Add(new(CaveatKind.CutOff, "after.log"));

        AssertCannotTell(Of(20, Orders), after, "after.log is cut off");
    }

    private static void AssertCannotTell(InventedLogins before, InventedLogins after, string reason)
    {
        var change = Compare(before, after);

        Assert.Equal((Cure.CannotTell, GateVerdict.Inconclusive), (change.Cure, change.Judge(0.1).Verdict));
        Assert.Contains(reason, change.Summary);
    }

    private static (Cure, Trend, GateVerdict) Verdicts(DiagnosisChange change) =>
        (change.Cure, change.Trend, change.Judge(0.1).Verdict);

    private static DiagnosisChange Compare(InventedLogins before, InventedLogins after) =>
        new(Saved(before), Saved(after));

    private static SavedDiagnosis Saved(InventedLogins logins)
    {
        using var folder = new TempFolder();
        return SavedDiagnosis.Read(folder.Write("diagnosis.json", Json.Write(logins.ToResult())))!;
    }
}
