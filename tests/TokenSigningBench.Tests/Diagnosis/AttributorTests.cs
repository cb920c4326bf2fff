using TokenSigningBench.Core;
using TokenSigningBench.Core.Diagnosis;
using TokenSigningBench.Core.Inputs;
using TokenSigningBench.Core.Live;
using TokenSigningBench.Core.Reports;
using TokenSigningBench.Core.Servers;
using TokenSigningBench.Core.Text;
using TokenSigningBench.Core.Traces;

namespace TokenSigningBench.Tests.Diagnosis;

/// <summary>From invented traces to causes.</summary>
public sealed class AttributorTests
{
    private const string Token = "POST /connect/token";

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
        var watched = Diagnose(Logins());
        var serial = Diagnose(Logins(tagged: true), new([90, 90, 90, 90], 1, null));

        Assert.Equal((0, Culprit.None), (watched.Causes!.Count, watched.Cause));
        Assert.Equal(new("password-hash", 70) { Name = "the password hash" }, watched.RuledOut![0]);
        Assert.DoesNotContain(watched.RuledOut, part => part.Id is "cpu-throttling" or "unexplained");
        Assert.Contains(watched.RuledOut, part => part.Id == "thread-starvation");
        Assert.DoesNotContain(serial.RuledOut!, part => part.Id is "thread-starvation" or "lock-contention" or "queueing");
    }

    [Theory]
    [InlineData(SpanKind.Signing, 120, "signing", Culprit.Signing)]
    [InlineData(SpanKind.KeyLoading, 20, "key-loading", Culprit.Signing)]
    [InlineData(SpanKind.RemoteSigner, 120, "remote-signer", Culprit.Signing)]
    [InlineData(SpanKind.PasswordHash, 600, "password-hash", Culprit.PasswordCheck)]
    [InlineData(SpanKind.ClientSecretHash, 120, "client-secret-hash", Culprit.Elsewhere)]
    [InlineData(SpanKind.Starved, 120, "thread-starvation", Culprit.Elsewhere)]
    [InlineData(SpanKind.Lock, 120, "lock-contention", Culprit.Elsewhere)]
    [InlineData(SpanKind.Gc, 120, "gc", Culprit.Elsewhere)]
    [InlineData(SpanKind.Throttled, 120, "cpu-throttling", Culprit.Elsewhere)]
    [InlineData(SpanKind.OwnCode, 120, "own-code", Culprit.Elsewhere)]
    [InlineData(SpanKind.Framework, 300, "unexplained", Culprit.Elsewhere)]
    public void Each_kind_that_stands_out_is_its_cause(SpanKind kind, double ms, string id, Culprit released)
    {
        var result = Diagnose(Logins(extra: new Span(kind, 0, ms)));

        Assert.Equal((id, released), (Assert.Single(result.Causes!).Id, result.Cause));
        Assert.DoesNotContain(result.RuledOut!, part => part.Id == id);
    }

    [Theory]
    [InlineData(40, 3, "many-queries")]
    [InlineData(3, 40, "slow-query")]
    public void Small_statements_in_a_loop_are_told_from_a_slow_one(int runs, double ms, string id)
    {
        var cause = Assert.Single(Diagnose(Logins(extra: [.. Enumerable.Repeat(Orders with { Ms = ms }, runs)])).Causes!);

        Assert.Equal((id, 120), (cause.Id, Math.Round(cause.Ms)));
    }

    [Fact]
    public void What_only_load_shows_is_taken_from_the_logins_made_at_once()
    {
        var atOnce = Logins(tagged: true, new(SpanKind.Starved, 0, 600, Caller: "Risk.Score"), new(SpanKind.PasswordHash, 0, 500))
            .Select(request => request with { Login = request.Login! with { IsConcurrent = true } });

        var cause = Assert.Single(Diagnose([.. Logins(tagged: true), .. atOnce], new([90, 90, 90, 90], 4, 1284)).Causes!);

        Assert.Equal(("thread-starvation", 700, 4, "Risk.Score"), (cause.Id, Math.Round(cause.Ms), cause.Concurrency, cause.Where));
    }

    [Fact]
    public void The_user_that_we_log_in_as_is_taken_out_of_a_path()
    {
        var trace = new Trace("", Logins(extra: Risk with { Target = "hr.example/api/Alice" }), new HashSet<SpanKind>());

        Assert.Equal("hr.example/api/…", trace.Without("alice").Requests[^1].Spans[^1].Target);
    }

    [Fact]
    public void A_process_that_saw_no_login_is_not_called_healthy()
    {
        Assert.Contains("No login succeeded", Assert.Throws<MeasurementException>(() => Diagnose([])).Message);
        Assert.Contains("did not reach", Assert.Throws<MeasurementException>(() => Diagnose([], new([1], 1, null))).Message);
    }

    [Fact]
    public Task Two_faults_are_named_in_order()
    {
        var result = Diagnose(Logins(tagged: false, Risk, Orders));

        return Verify(
            MarkdownRenderer.Render(DiagnosisReport.Build(result))
                + Json.Write(
                    new
                    {
                        result.Causes,
                        result.RuledOut,
                        result.Inside,
                    }
                )
        );
    }

    // As OpenIddict's: the authorize endpoint is visited twice. The four logins take 84 ms each.
    private static List<TracedRequest> Logins(bool tagged = false, params Span[] extra)
    {
        (string Endpoint, Span[] Spans)[] login =
        [
            ("GET /connect/authorize", [new(SpanKind.Framework, 0, 1)]),
            ("POST /Account/Login", [new(SpanKind.Query, 0, 2) { Shape = "user" }, new(SpanKind.PasswordHash, 2, 70)]),
            ("GET /connect/authorize", [new(SpanKind.Framework, 0, 5)]),
            (Token, [new(SpanKind.Signing, 0, 2), new(SpanKind.Framework, 0, 4), .. extra]),
        ];
        return
        [
            .. from number in Enumerable.Range(0, 4)
            from step in login
            select new TracedRequest(step.Endpoint, number, step.Spans.Sum(span => span.Ms), 200, step.Spans)
            {
                Login = tagged ? new(number, false) : null,
            },
        ];
    }

    private static DiagnosisResult Diagnose(List<TracedRequest> requests, LoginTimes? own = null)
    {
        var trace = new Trace("process 4121", requests, Enum.GetValues<SpanKind>().Except([SpanKind.Throttled]).ToHashSet())
        {
            Server = OpenIddictProfile.Instance,
        };
        return RuleTests.Diagnose(new(Setup.Of([])) { Trace = trace, OwnLogins = own });
    }
}
