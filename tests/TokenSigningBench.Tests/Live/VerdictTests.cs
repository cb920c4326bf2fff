using TokenSigningBench.Core.Diagnosis;
using TokenSigningBench.Core.Live;
using TokenSigningBench.Core.Reports;
using TokenSigningBench.Core.Servers;
using TokenSigningBench.Tests.Diagnosis;

namespace TokenSigningBench.Tests.Live;

public sealed class VerdictTests
{
    private const double DecryptionMs = 0.5;

    [Theory]
    [InlineData(2048, 1, 70, 0, 0, Culprit.None)]
    [InlineData(2048, 1, 70, 0, 300, Culprit.None)]
    [InlineData(8192, 35, 70, 0, 80, Culprit.Signing)]
    [InlineData(8192, 35, 1200, 0, 0, Culprit.PasswordCheck)]
    [InlineData(2048, 1, 70, 400, 0, Culprit.Elsewhere)]
    [InlineData(2048, 1, 200, 400, 0, Culprit.Elsewhere)]
    public void The_largest_part_that_stands_out_is_the_cause_whatever_the_network_adds(
        int bits,
        double signMs,
        double hashMs,
        double storeMs,
        double rttMs,
        Culprit cause
    )
    {
        var verdict = Judge(Seen(signMs, hashMs, storeMs, rttMs), Samples.Jwks(bits));

        Assert.Equal(
            (cause, (3 * signMs) + DecryptionMs, hashMs + storeMs, 3 * storeMs, 4 * rttMs),
            (verdict.Cause, verdict.SigningMs, verdict.PasswordCheckMs, verdict.ElsewhereMs, verdict.NetworkMs)
        );
        Assert.Equal(cause == Culprit.Signing, verdict.Fix?.Contains("Rotate") == true);
        Assert.Equal(cause != Culprit.None, verdict.ExpectedMs < verdict.TotalMs);
    }

    [Fact]
    public void Slow_signing_with_a_small_key_is_not_blamed_on_its_size() =>
        Assert.Contains("loaded for every token", Judge(Seen(30, 70, 0, 0), Samples.Jwks()).Fix);

    [Fact]
    public void Without_a_probe_the_key_is_timed_here() =>
        Assert.Equal(
            (Culprit.Signing, 96 + DecryptionMs),
            Judge(Seen(35, 70, 0, 0) with { Probes = [] }, Samples.Jwks(8192)) is var verdict ? (verdict.Cause, verdict.SigningMs) : default
        );

    [Fact]
    public void A_stored_hash_tells_a_slow_lookup_from_a_slow_hash() =>
        Assert.Equal(Culprit.Elsewhere, Judge(Seen(1, 900, 0, 0), Samples.Jwks(), Samples.Identity()).Cause);

    [Fact]
    public void Keycloaks_password_request_also_holds_an_authorize()
    {
        var seen = new Observations(
            [],
            [Login((Hop.Authorize, 20), (Hop.Password, 700), (Hop.Token, 20))],
            [new(Step.SessionWithCode, 600, 600)],
            "code",
            []
        );

        var verdict = Judge(seen, Samples.Jwks());

        Assert.Equal((Culprit.Elsewhere, 100), (verdict.Cause, verdict.PasswordCheckMs));
    }

    [Fact]
    public void Tokens_signed_in_the_password_request_are_signing_even_with_no_probe()
    {
        var seen = new Observations([], [Login((Hop.Authorize, 5), (Hop.Password, 100))], [], "id_token token", []);
        var verdict = RuleTests.Diagnose(new(Samples.Read(Samples.Jwks(8192))) { Server = KeycloakProfile.Instance, Seen = seen }).Verdict!;

        Assert.Equal((Culprit.Signing, 96, 4), (verdict.Cause, verdict.SigningMs, verdict.PasswordCheckMs));
    }

    [Theory]
    [InlineData(new double[] { 100, 100, 100, 100, 100, 100 }, "")]
    [InlineData(new double[] { 1500, 100, 100, 100, 100, 100 }, "")]
    [InlineData(new double[] { 6000, 100, 100, 100, 100, 100 }, "cold-start")]
    [InlineData(new double[] { 3100, 100, 100, 100, 100, 3100 }, "stalls")]
    [InlineData(new double[] { 20_000, 100, 100, 3100, 100, 100 }, "cold-start stalls")]
    public void A_slow_first_login_is_a_cold_start_unless_its_delay_comes_back(double[] loginsMs, string causes)
    {
        var logins = loginsMs.Select(ms => Login((Hop.Authorize, 5), (Hop.Password, ms), (Hop.Token, 5))).ToList();

        Assert.Equal(causes, Causes(new([], logins[1..], [], "code", []) { First = logins[0] }));
    }

    [Fact]
    public void Stalls_in_a_crowd_are_not_queueing()
    {
        List<SeenLogin> Logins(int count) =>
            [.. Enumerable.Range(1, count).Select(number => Login((Hop.Token, number % 5 == 0 ? 3000 : 50)))];

        Assert.Equal("stalls", Causes(new([], Logins(15), [], "client-credentials", []) { AtOnce = Logins(24) }));
    }

    [Fact]
    public void The_waterfall_begins_at_the_left_when_steps_have_server_timing()
    {
        var reported = new Dictionary<string, double> { ["total"] = 90 };
        var login = new SeenLogin([
            .. Login((Hop.Authorize, 100), (Hop.Token, 100)).Requests.Select(each => each with { ReportedMs = reported }),
        ]);
        var seen = new Observations([], [login], [], "code", []);

        var tables = LiveReport.Build(seen, Judge(seen, Samples.Jwks()), []).OfType<Table>();

        Assert.Equal([Hop.Authorize, "100 ms", "100 ms", "total 90.0 ms", new string('█', 12)], tables.ElementAt(1).Rows[0]);
    }

    internal static SeenLogin Login(params (string Step, double Ms)[] requests) =>
        new([
            .. requests.Select(each => new SeenRequest(
                each.Step,
                $"{(each.Step is Hop.Password or Hop.Token ? "POST" : "GET")} /{each.Step}",
                each.Ms
            )),
        ]);

    private static string Causes(Observations seen) =>
        string.Join(' ', RuleTests.Diagnose(new(Samples.Read(Samples.Jwks())) { Seen = seen }).Causes!.Select(cause => cause.Id));

    private static Observations Seen(double signMs, double hashMs, double storeMs, double rttMs)
    {
        (string, double) Request(string name, double ms) => (name, ms + storeMs + rttMs);
        Step Probe(string name, double ms) => new(name, ms + storeMs + rttMs, 0);
        return new(
            [new(Step.Connect, rttMs, 0)],
            [
                Login(
                    Request(Hop.Authorize, 0),
                    Request(Hop.Password, hashMs),
                    Request(Hop.Callback, signMs),
                    Request(Hop.Token, (2 * signMs) + DecryptionMs)
                ),
            ],
            [Probe(Step.SessionWithCode, signMs), Probe(Step.SessionWithIdToken, 2 * signMs)],
            "code",
            []
        );
    }

    private static LiveVerdict Judge(Observations seen, params string[] inputs) =>
        RuleTests.Diagnose(new(Samples.Read(inputs)) { Server = OpenIddictProfile.Instance, Seen = seen }).Verdict!;
}
