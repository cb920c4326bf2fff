using TokenSigningBench.Client;
using TokenSigningBench.Common.Documents;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Diagnostics.Judging;
using TokenSigningBench.Diagnostics.Model;
using TokenSigningBench.Diagnostics.Privacy;
using TokenSigningBench.Diagnostics.Reports;
using static TokenSigningBench.Tests.Diagnostics.Stages.InventedLogins;

namespace TokenSigningBench.Tests.Diagnostics.Stages;

/// <summary>Counting, judging, explaining and wording, on invented timings.</summary>
public sealed class StageTests
{
    private const string Password = "POST /Account/Login";
    private const string Token = "POST /connect/token";

    private static readonly Span Quick = new(SpanKind.Framework, 5);

    [Fact]
    public void A_healthy_login_has_no_cause_and_only_what_was_measured_is_ruled_out()
    {
        var watched = Of(6).Diagnose();
        var ours = new InventedLogins { AtOnce = 1 }
            .And(6)
            .Diagnose();

        Assert.Equal((Health.Healthy, 0, 80), (watched.Health, watched.Causes.Count, watched.Logins.P50Ms));
        Assert.Contains(
            "6 logins through GET /connect/authorize, POST /Account/Login and POST /connect/token",
            watched.Summary
        );
        Assert.Equal(new("password-hash", 70, "the password hash"), watched.RuledOut[0]);
        Assert.DoesNotContain(watched.RuledOut, part => part.Id is "cpu-throttling" or "unexplained");
        Assert.Contains(watched.RuledOut, part => part.Id == "thread-starvation");
        Assert.DoesNotContain(ours.RuledOut, part => part.Id is "thread-starvation" or "lock-contention" or "queueing");
    }

    [Theory]
    [InlineData(SpanKind.Signing, 120, "signing", Health.Healthy)]
    [InlineData(SpanKind.KeyLoading, 20, "key-loading", Health.Healthy)]
    [InlineData(SpanKind.RemoteSigner, 120, "remote-signer", Health.Healthy)]
    [InlineData(SpanKind.PasswordHash, 600, "password-hash", Health.Unhealthy)]
    [InlineData(SpanKind.ClientSecretHash, 120, "client-secret-hash", Health.Healthy)]
    [InlineData(SpanKind.Starved, 220, "thread-starvation", Health.Unhealthy)]
    [InlineData(SpanKind.Lock, 120, "lock-contention", Health.Healthy)]
    [InlineData(SpanKind.Gc, 220, "gc", Health.Unhealthy)]
    [InlineData(SpanKind.Throttled, 120, "cpu-throttling", Health.Healthy)]
    [InlineData(SpanKind.BusyHost, 120, "busy-host", Health.Healthy)]
    [InlineData(SpanKind.Queued, 300, "queueing", Health.Unhealthy)]
    [InlineData(SpanKind.OwnCode, 120, "own-code", Health.Healthy)]
    [InlineData(SpanKind.Framework, 300, "unexplained", Health.Unhealthy)]
    public void Each_kind_that_stands_out_is_its_cause_and_health_goes_by_the_time_alone(
        SpanKind kind,
        double ms,
        string id,
        Health health
    )
    {
        var found = Of(6, new Span(kind, ms)).Diagnose();

        Assert.Equal((id, health), (Assert.Single(found.Causes).Id, found.Health));
        Assert.DoesNotContain(found.RuledOut, part => part.Id == id);
    }

    [Theory]
    [InlineData(40, "many-queries")]
    [InlineData(3, "slow-query")]
    public void Small_statements_in_a_loop_are_told_from_a_slow_one(int runs, string id)
    {
        var cause = Assert.Single(Of(4, Orders with { Ms = 120, Runs = runs }).Diagnose().Causes);

        Assert.Equal((id, 120), (cause.Id, cause.Ms));
    }

    [Fact]
    public void A_collection_that_hits_some_logins_has_its_share_and_its_cost_to_those()
    {
        // The first login is cold, and so is not a usual one.
        var cause = Assert.Single(Of(7).And(2, new Span(SpanKind.Gc, 300)).Diagnose().Causes);

        Assert.Equal(("gc", 300, 0.25), (cause.Id, cause.Ms, cause.Affects));
    }

    [Fact]
    public void A_failure_comes_before_a_costlier_steady_cause()
    {
        var found = Of(9, Orders).And(1, Password, 503, Risk).Diagnose();

        Assert.StartsWith("1 of 10 logins failed with 503 in POST /Account/Login", found.Summary);
        Assert.Equal(["outgoing-call", "slow-query"], found.Causes.Select(cause => cause.Id));
    }

    [Theory]
    [InlineData(SpanKind.Starved, "thread-starvation")]
    [InlineData(SpanKind.Query, "slow-query")]
    public void What_only_load_shows_is_taken_from_the_logins_made_at_once(SpanKind kind, string id)
    {
        var logins = new InventedLogins { AtOnce = 1 }.And(4);
        logins.AtOnce = 4;

        var cause = Assert.Single(
            logins.And(4, new Span(kind, 600, "UPDATE Counters"), new(SpanKind.PasswordHash, 500)).Diagnose().Causes
        );

        Assert.Equal((id, 600, 4), (cause.Id, cause.Ms, cause.Concurrency));
    }

    [Fact]
    public void Statements_that_cannot_be_counted_do_not_rule_out_a_loop()
    {
        var found = Of(4, new Span(SpanKind.Query, 300, Caller: "Orders.Load")).Diagnose();

        Assert.Contains("one slow statement or many", found.Causes.Single().Fix);
        Assert.DoesNotContain(found.RuledOut, part => part.Id == "many-queries");
    }

    [Fact]
    public void Signing_is_ruled_out_only_if_a_token_was_asked_for()
    {
        var withoutTokens = Of(0).And(6, Password, 302, new Span(SpanKind.PasswordHash, 70)).Diagnose();

        Assert.Contains(Of(6).Diagnose().RuledOut, part => part.Id == "signing");
        Assert.Contains(withoutTokens.RuledOut, part => part.Id == "password-hash");
        Assert.DoesNotContain(withoutTokens.RuledOut, part => part.Id == "signing");
    }

    [Fact]
    public void Too_few_logins_or_a_gap_forbid_healthy_and_a_gap_forbids_ruling_out()
    {
        var logins = Of(9);
        logins.Caveats.Add(new(CaveatKind.LostEvents, Count: 3));

        var doubted = logins.Diagnose(gateMs: 1000);

        Assert.Equal(
            (Health.Unknown, Health.Unknown, Health.Unknown),
            (Of(0).Diagnose().Health, Of(4).Diagnose().Health, doubted.Health)
        );
        Assert.StartsWith("3 events were lost", doubted.Summary);
        Assert.Equal(GateVerdict.Inconclusive, doubted.Gate?.Verdict);
        Assert.Empty(doubted.RuledOut);
    }

    [Fact]
    public void Refusing_nearly_everybody_is_an_outage_and_some_typing_errors_are_not()
    {
        var (locked, usual) = (
            Of(1).And(19, Password, 200, Quick).Diagnose(1000),
            Of(16).And(4, Password, 200, Quick).Diagnose(1000)
        );

        Assert.Equal(
            (SymptomKind.Refuses, 19, GateVerdict.Failed),
            (Assert.Single(locked.Symptoms).Kind, locked.Logins.Refused, locked.Gate?.Verdict)
        );
        Assert.Equal(
            (Health.Healthy, 4, GateVerdict.Passed),
            (usual.Health, usual.Logins.Refused, usual.Gate?.Verdict)
        );
    }

    [Fact]
    public void Rejections_at_the_token_endpoint_are_logins_only_if_tokens_are_missing()
    {
        var services = Of(20).And(10, Token, 429, Quick).Diagnose();
        var logins = Of(10).And(10, token => token with { Status = 429 }).Diagnose();

        Assert.Equal((Health.Healthy, 0), (services.Health, services.Logins.Failed));
        Assert.Contains(services.Notes, note => note.Contains("rejected 10 requests", StringComparison.Ordinal));
        Assert.Equal((Health.Unhealthy, 10, "rate-limit"), (logins.Health, logins.Logins.Failed, logins.Causes[0].Id));
    }

    [Fact]
    public void The_quick_tokens_of_services_do_not_hide_the_slow_ones_of_logins()
    {
        var found = Of(20, Orders).And(400, Token, 200, Quick).Diagnose();

        Assert.Equal((Health.Unhealthy, "slow-query", 400), (found.Health, found.Causes[0].Id, found.Causes[0].Ms));
    }

    [Theory]
    [InlineData(900, 200, 0)]
    [InlineData(5, 500, 0)]
    [InlineData(900, 200, 120)]
    public void Healthy_names_a_route_that_is_posted_to_and_is_slow_or_failing(double ms, int status, double signingMs)
    {
        var logins = Of(9, new Span(SpanKind.Signing, signingMs)).And(5, "POST /api/search", 200, Quick);

        logins.And(5, "POST /auth/verify", status, Quick with { Ms = ms });

        var (found, text) = (logins.Diagnose(), MarkdownRenderer.Render(DiagnosisReport.Build(logins.ToResult())));
        Assert.Equal(Health.Healthy, found.Health);
        Assert.Equal(["POST /auth/verify"], found.Coverage[0].OtherRoutes!.Select(route => route.Endpoint));
        Assert.Contains("POST /auth/verify", found.Causes.Count == 0 ? found.Summary : text);
    }

    [Theory]
    [InlineData(19, 1, Outcome.Succeeded, 2000, GateVerdict.Passed)]
    [InlineData(18, 2, Outcome.Succeeded, 2000, GateVerdict.Failed)]
    [InlineData(19, 1, Outcome.Failed, 0, GateVerdict.Failed)]
    [InlineData(18, 2, Outcome.Running, 6000, GateVerdict.Failed)]
    [InlineData(18, 2, Outcome.Running, 0, GateVerdict.Passed)]
    [InlineData(4, 0, Outcome.Succeeded, 0, GateVerdict.Inconclusive)]
    [InlineData(0, 1, Outcome.Failed, 0, GateVerdict.Failed)]
    public void The_gate_allows_one_slow_login_in_twenty_and_no_outage(
        int good,
        int others,
        Outcome outcome,
        double extraMs,
        GateVerdict verdict
    )
    {
        var logins = Of(good).And(others, token => token with { Outcome = outcome }, Risk with { Ms = extraMs });

        Assert.Equal(verdict, logins.Diagnose(gateMs: 1000).Gate?.Verdict);
    }

    [Fact]
    public void The_gate_counts_a_slow_refusal() =>
        Assert.Equal(
            GateVerdict.Failed,
            Of(18).And(2, Password, 200, Risk with { Ms = 2000 }).Diagnose(gateMs: 1000).Gate?.Verdict
        );

    [Fact]
    public void A_users_name_is_taken_out_of_a_place()
    {
        var users = new UserNames();
        users.Add("alice");

        var found = Of(6, Risk with { Target = "hr.example/api/Alice" }).Diagnose(users: users);

        Assert.Equal("hr.example/api/…, from Risk.ScoreAsync", found.Causes[0].Where);
    }

    [Fact]
    public Task Two_faults_are_named_in_order()
    {
        var result = Of(6, Risk, Orders).ToResult();

        return Verify(MarkdownRenderer.Render(DiagnosisReport.Build(result)) + Json.Write(result));
    }
}
