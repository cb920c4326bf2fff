using TokenSigningBench.Core.Diagnostics.Counting;
using TokenSigningBench.Core.Diagnostics.Judging;
using TokenSigningBench.Core.Diagnostics.Model;
using TokenSigningBench.Core.Diagnostics.Privacy;
using TokenSigningBench.Core.Diagnostics.Reports;
using TokenSigningBench.Core.Inputs;
using TokenSigningBench.Core.Live;
using TokenSigningBench.Core.Reports;
using TokenSigningBench.Core.Runs;
using TokenSigningBench.Core.Servers;
using TokenSigningBench.Core.Text;

namespace TokenSigningBench.Tests.Diagnosis;

/// <summary>From invented traces to causes.</summary>
public sealed class AttributorTests
{
    private static readonly Span Orders = new(
        SpanKind.Query,
        1,
        400,
        "SELECT … FROM \"Orders\" WHERE …",
        "ProfileService.GetProfileDataAsync"
    )
    {
        Shape = "orders",
    };
    private static readonly Span Risk = new(SpanKind.OutgoingCall, 2, 150, "risk.example/api/score", "Risk.ScoreAsync") { Blocks = true };

    [Fact]
    public void A_healthy_login_has_no_cause_and_only_what_was_measured_is_ruled_out()
    {
        var watched = Diagnose(Logins(6));
        var ours = Diagnose([.. Logins(6).Select(login => login with { IsOurs = true })]);

        Assert.Equal((Health.Healthy, 0), (watched.Health, watched.Causes.Count));
        Assert.Equal(new("password-hash", 70) { Name = "the password hash" }, watched.RuledOut[0]);
        Assert.DoesNotContain(watched.RuledOut, part => part.Id is "cpu-throttling" or "unexplained");
        Assert.Contains(watched.RuledOut, part => part.Id == "thread-starvation");
        Assert.DoesNotContain(ours.RuledOut, part => part.Id is "thread-starvation" or "lock-contention" or "queueing");
    }

    [Theory]
    [InlineData(SpanKind.Signing, 120, "signing")]
    [InlineData(SpanKind.KeyLoading, 20, "key-loading")]
    [InlineData(SpanKind.RemoteSigner, 120, "remote-signer")]
    [InlineData(SpanKind.PasswordHash, 600, "password-hash")]
    [InlineData(SpanKind.ClientSecretHash, 120, "client-secret-hash")]
    [InlineData(SpanKind.Starved, 120, "thread-starvation")]
    [InlineData(SpanKind.Lock, 120, "lock-contention")]
    [InlineData(SpanKind.Gc, 120, "gc")]
    [InlineData(SpanKind.Throttled, 120, "cpu-throttling")]
    [InlineData(SpanKind.BusyHost, 120, "busy-host")]
    [InlineData(SpanKind.Queued, 300, "queueing")]
    [InlineData(SpanKind.OwnCode, 120, "own-code")]
    [InlineData(SpanKind.Framework, 300, "unexplained")]
    public void Each_kind_that_stands_out_is_its_cause(SpanKind kind, double ms, string id)
    {
        var result = Diagnose(Logins(4, new Span(kind, 0, ms)));

        Assert.Equal((id, Health.Unhealthy), (Assert.Single(result.Causes).Id, result.Health));
        Assert.DoesNotContain(result.RuledOut, part => part.Id == id);
    }

    [Theory]
    [InlineData(40, "many-queries")]
    [InlineData(3, "slow-query")]
    public void Small_statements_in_a_loop_are_told_from_a_slow_one(int runs, string id)
    {
        var cause = Assert.Single(Diagnose(Logins(4, Orders with { Ms = 120, Runs = runs })).Causes);

        Assert.Equal((id, 120), (cause.Id, cause.Ms));
    }

    [Fact]
    public void A_collection_that_hits_some_logins_has_its_share_and_its_cost_to_those()
    {
        var cause = Assert.Single(Diagnose([.. Logins(6), .. Logins(2, new Span(SpanKind.Gc, 0, 300))]).Causes);

        Assert.Equal(("gc", 300, 0.25), (cause.Id, cause.Ms, cause.Affects));
    }

    [Fact]
    public void A_failure_comes_before_a_costlier_steady_cause()
    {
        var failed = new TracedLogin([new("POST /Account/Login", LoginStep.Password, Outcome.Failed, 503, [Risk])]);
        var result = Diagnose([.. Logins(9, Orders), failed]);

        Assert.StartsWith("1 of 10 logins failed with 503, after 150 ms.", result.Summary);
        Assert.Equal(["outgoing-call", "slow-query"], result.Causes.Select(cause => cause.Id));
    }

    [Theory]
    [InlineData(SpanKind.Starved, "thread-starvation")]
    [InlineData(SpanKind.Query, "slow-query")]
    public void What_only_load_shows_is_taken_from_the_logins_made_at_once(SpanKind kind, string id)
    {
        var atOnce = Logins(4, new(kind, 0, 600, "UPDATE Counters"), new(SpanKind.PasswordHash, 0, 500))
            .Select(login => login with { AtOnce = 4 });
        var cause = Assert.Single(Diagnose([.. Logins(4).Concat(atOnce).Select(login => login with { IsOurs = true })]).Causes);

        Assert.Equal((id, 600, 4), (cause.Id, cause.Ms, cause.Concurrency));
    }

    [Fact]
    public void Statements_that_cannot_be_counted_do_not_rule_out_a_loop()
    {
        var found = Diagnose(Logins(4, new Span(SpanKind.Query, 0, 300, Caller: "Orders.Load")));

        Assert.Contains("one slow statement or many", found.Causes.Single().Fix, StringComparison.Ordinal);
        Assert.DoesNotContain(found.RuledOut, part => part.Id == "many-queries");
    }

    [Fact]
    public void Signing_is_ruled_out_only_if_a_token_was_asked_for()
    {
        Assert.Contains(Diagnose(Logins(4)).RuledOut, part => part.Id == "signing");
        Assert.DoesNotContain(Diagnose([new([Logins(1)[0].Requests[1]])]).RuledOut, part => part.Id == "signing");
    }

    [Fact]
    public void Too_few_logins_or_a_doubt_forbid_healthy_and_a_doubt_forbids_ruling_out()
    {
        var trace = TraceOf(Logins(9));
        var doubted = Attributor.Diagnose([trace with { Coverage = trace.Coverage.WithDoubt(true, "Events were lost.") }], new());

        Assert.Equal((Health.Unknown, Health.Unknown, Health.Unknown), (Diagnose([]).Health, Diagnose(Logins(4)).Health, doubted.Health));
        Assert.StartsWith("Events were lost.", doubted.Summary);
        Assert.Empty(doubted.RuledOut);
    }

    [Theory]
    [InlineData(19, 1, Outcome.Succeeded, 2000, GateVerdict.Passed)]
    [InlineData(18, 2, Outcome.Succeeded, 2000, GateVerdict.Failed)]
    [InlineData(18, 2, Outcome.Failed, 0, GateVerdict.Failed)]
    [InlineData(18, 2, Outcome.Running, 6000, GateVerdict.Failed)]
    [InlineData(18, 2, Outcome.Running, 0, GateVerdict.Passed)]
    [InlineData(10, 9, Outcome.Refused, 0, GateVerdict.Passed)]
    [InlineData(18, 2, Outcome.Refused, 2000, GateVerdict.Failed)]
    [InlineData(4, 0, Outcome.Succeeded, 0, GateVerdict.Inconclusive)]
    [InlineData(0, 1, Outcome.Failed, 0, GateVerdict.Failed)]
    public void The_gate_allows_one_bad_login_in_twenty(int good, int others, Outcome outcome, double extraMs, GateVerdict verdict)
    {
        var ended = Logins(others, Risk with { Ms = extraMs })
            .Select(login => new TracedLogin([.. login.Requests.SkipLast(1), login.Requests[^1] with { Outcome = outcome }]));

        Assert.Equal(verdict, Attributor.Diagnose([TraceOf([.. Logins(good), .. ended])], new(), gateMs: 1000).Gate?.Verdict);
    }

    [Fact]
    public void The_user_that_we_log_in_as_is_taken_out_of_a_path() =>
        Assert.Equal(
            "hr.example/api/…",
            TraceOf(Logins(1, Risk with { Target = "hr.example/api/Alice" }))
                .Without(UserNames.Join([], "alice"))
                .Logins[0]
                .Requests[^1]
                .Spans[^1]
                .Target
        );

    [Fact]
    public Task Two_faults_are_named_in_order()
    {
        var result = RuleTests.Diagnose(
            new(Setup.Of([])) { Watched = new(TraceOf(Logins(4, Risk, Orders)), new Dictionary<RequestTag, IReadOnlyList<Span>>()) }
        );

        return Verify(MarkdownRenderer.Render(DiagnosisReport.Build(result)) + Json.Write(result));
    }

    // As OpenIddict's: the authorize endpoint is visited twice. Each takes 84 ms, and the extra spans.
    private static List<TracedLogin> Logins(int count, params Span[] extra) =>
        [
            .. Enumerable
                .Range(0, count)
                .Select(_ => new TracedLogin([
                    new("GET /connect/authorize", LoginStep.Authorize, Outcome.Succeeded, 302, [new(SpanKind.Framework, 0, 1)]),
                    new(
                        "POST /Account/Login",
                        LoginStep.Password,
                        Outcome.Succeeded,
                        302,
                        [new(SpanKind.Query, 0, 2) { Shape = "user" }, new(SpanKind.PasswordHash, 2, 70)]
                    ),
                    new("GET /connect/authorize", LoginStep.Authorize, Outcome.Succeeded, 302, [new(SpanKind.Framework, 0, 5)]),
                    new(
                        "POST /connect/token",
                        LoginStep.Token,
                        Outcome.Succeeded,
                        200,
                        [new(SpanKind.Signing, 0, 2), new(SpanKind.Framework, 0, 4), .. extra]
                    ),
                ])),
        ];

    private static Trace TraceOf(List<TracedLogin> logins) =>
        new(EvidenceKind.Watch, logins, new("process 4121") { Sees = [.. Enum.GetValues<SpanKind>().Except([SpanKind.Throttled])] })
        {
            Server = OpenIddictProfile.Instance,
        };

    private static LoginDiagnosis Diagnose(List<TracedLogin> logins) => Attributor.Diagnose([TraceOf(logins)], new());
}
