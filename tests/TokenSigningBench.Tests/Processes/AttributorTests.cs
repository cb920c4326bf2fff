using TokenSigningBench.Core;
using TokenSigningBench.Core.Diagnosis.Causes;
using TokenSigningBench.Core.Live;
using TokenSigningBench.Core.Traces;

namespace TokenSigningBench.Tests.Processes;

/// <summary>From invented spans to causes: what may be named, and what may be ruled out.</summary>
public sealed class AttributorTests
{
    [Fact]
    public void A_query_that_is_slow_only_under_load_is_named()
    {
        TracedRequest Login(double ms, bool isConcurrent) =>
            Request("POST /connect/token", new(SpanKind.Query, 0, ms, "UPDATE Counters")) with
            {
                Login = new(0, isConcurrent),
            };

        var found = Attribute(new([5], 24, 3000), Login(5, isConcurrent: false), Login(3000, isConcurrent: true));

        Assert.Equal([("slow-query", 3000, 24)], found.Causes.Select(cause => (cause.Id, cause.Ms, cause.Concurrency)));
    }

    [Fact]
    public void Statements_that_cannot_be_counted_do_not_rule_out_a_loop()
    {
        var found = Attribute(null, Request("POST /connect/token", new(SpanKind.Query, 0, 300, Caller: "Orders.Load")));

        Assert.Contains("one slow statement or many", found.Causes.Single().Fix, StringComparison.Ordinal);
        Assert.DoesNotContain(found.RuledOut, part => part.Id == "many-queries");
    }

    [Fact]
    public void A_monitors_request_for_the_page_is_no_login() =>
        Assert.Throws<MeasurementException>(() => Attribute(null, Request("GET /Account/Login", new(SpanKind.Framework, 0, 3))));

    [Theory]
    [InlineData("POST /Account/Login", false)]
    [InlineData("POST /connect/token", true)]
    public void Signing_is_ruled_out_only_if_a_token_was_asked_for(string endpoint, bool isRuledOut) =>
        Assert.Equal(
            isRuledOut,
            Attribute(null, Request(endpoint, new(SpanKind.Framework, 0, 3))).RuledOut.Any(part => part.Id == "signing")
        );

    [Fact]
    public void Refreshes_at_an_oauth_path_do_not_make_two_token_requests_a_login()
    {
        var token = Request("POST /oauth/token", new(SpanKind.Signing, 0, 100));

        Assert.Equal(110, Attribute(null, Request("POST /Account/Login", new(SpanKind.PasswordHash, 0, 10)), token, token).LoginMs);
    }

    private static TracedRequest Request(string endpoint, Span span) => new(endpoint, 0, span.Ms, 200, [span]);

    private static Attribution Attribute(LoginTimes? own, params TracedRequest[] requests) =>
        new Attributor(new("process 1", requests, Enum.GetValues<SpanKind>().ToHashSet()), own, new(50, 500, 200)).Attribute();
}
