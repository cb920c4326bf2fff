using TokenSigningBench.Client;
using TokenSigningBench.Crypto.Servers;
using TokenSigningBench.Diagnostics.Judging;
using TokenSigningBench.Diagnostics.Reading.Url;
using TokenSigningBench.Diagnostics.Reports;
using TokenSigningBench.Tests.Audit.Rules;

namespace TokenSigningBench.Tests.Client;

/// <summary>From invented timings of a URL to causes.</summary>
public sealed class UrlTraceTests
{
    private const double DecryptionMs = 0.5;

    [Theory]
    [InlineData(2048, 1, 70, 0, 0, null)]
    [InlineData(2048, 1, 70, 0, 300, null)]
    [InlineData(8192, 35, 70, 0, 80, "signing")]
    [InlineData(8192, 35, 1200, 0, 0, "password-hash")]
    [InlineData(2048, 1, 70, 400, 0, "unexplained")]
    [InlineData(2048, 1, 200, 400, 0, "password-hash")]
    public void The_largest_part_that_stands_out_is_the_cause_whatever_the_network_adds(
        int bits,
        double signMs,
        double hashMs,
        double storeMs,
        double rttMs,
        string? id
    )
    {
        var found = Diagnose(Seen(signMs, hashMs, storeMs, rttMs), Samples.Jwks(bits));

        Assert.Equal(id, found.Causes.ElementAtOrDefault(0)?.Id);
        Assert.Equal(
            ((3 * signMs) + DecryptionMs, hashMs + storeMs, 3 * storeMs, 4 * rttMs),
            (Ms(found, "signing"), Ms(found, "the password step"), Ms(found, "the rest"), Ms(found, "the round trip"))
        );
        Assert.Equal(id == "signing", found.Causes.ElementAtOrDefault(0)?.Fix.Contains("Rotate") == true);
    }

    [Fact]
    public void Slow_signing_with_a_small_key_is_not_blamed_on_its_size() =>
        Assert.Contains("loaded for every token", Diagnose(Seen(30, 70, 0, 0), Samples.Jwks()).Causes[0].Fix);

    [Fact]
    public void Without_a_probe_the_key_is_timed_here() =>
        Assert.Equal(
            96 + DecryptionMs,
            Ms(Diagnose(Seen(35, 70, 0, 0) with { Probes = [] }, Samples.Jwks(8192)), "signing")
        );

    [Fact]
    public void A_stored_hash_tells_a_slow_lookup_from_a_slow_hash() =>
        Assert.Equal("unexplained", Diagnose(Seen(1, 900, 0, 0), Samples.Jwks(), Samples.Identity()).Causes[0].Id);

    [Fact]
    public void Keycloaks_password_request_also_holds_an_authorize()
    {
        var login = Login((Hop.Authorize, 20), (Hop.Password, 700), (Hop.Token, 20));
        var found = Diagnose(
            new([], [login, login], [new(TimedStep.SessionWithCode, 600, 600)], "code", []),
            Samples.Jwks()
        );

        Assert.Equal(("unexplained", 100), (found.Causes[0].Id, Ms(found, "the password step")));
    }

    [Fact]
    public void Tokens_signed_in_the_password_request_are_signing_even_with_no_probe()
    {
        var seen = new Observations([], [Login((Hop.Authorize, 5), (Hop.Password, 100))], [], "id_token token", []);
        var found = RuleTests
            .Diagnose(new(Samples.Read(Samples.Jwks(8192))) { Server = KeycloakProfile.Instance, Seen = seen })
            .Answer!;

        Assert.Equal(("signing", 96, 4), (found.Causes[0].Id, Ms(found, "signing"), Ms(found, "the password step")));
    }

    [Theory]
    [InlineData(new double[] { 100, 100, 100, 100, 100, 100 }, "")]
    [InlineData(new double[] { 1500, 100, 100, 100, 100, 100 }, "")]
    [InlineData(new double[] { 6000, 100, 100, 100, 100, 100 }, "cold-start")]
    [InlineData(new double[] { 3100, 100, 100, 100, 100, 3100 }, "stalls")]
    [InlineData(new double[] { 20_000, 100, 100, 3100, 100, 100 }, "stalls")]
    public void A_slow_first_login_is_a_cold_start_unless_its_delay_comes_back(double[] loginsMs, string causes)
    {
        var logins = loginsMs.Select(ms => Login((Hop.Authorize, 5), (Hop.Password, ms), (Hop.Token, 5))).ToList();

        Assert.Equal(causes, Causes(new([], logins, [], "code", [])));
    }

    [Fact]
    public void A_consent_that_only_the_first_login_gives_is_no_part_of_a_usual_one()
    {
        var usual = Login((Hop.Authorize, 5), (Hop.Password, 100), (Hop.Token, 5));
        var first = Login((Hop.Authorize, 5), (Hop.Password, 100), (Hop.Consent, 400), (Hop.Token, 5));

        var found = Diagnose(new([], [first, .. Enumerable.Repeat(usual, 5)], [], "code", []), Samples.Jwks());

        Assert.Equal((Health.Healthy, 110), (found.Health, found.Inside.LoginMs));
    }

    [Fact]
    public void Stalls_in_a_crowd_are_not_queueing()
    {
        IEnumerable<SeenLogin> Logins(int count, int atOnce) =>
            Enumerable
                .Range(1, count)
                .Select(number => Login((Hop.Token, number % 5 == 0 ? 3000 : 50)) with { AtOnce = atOnce });

        Assert.Equal("stalls", Causes(new([], [.. Logins(15, 1), .. Logins(24, 24)], [], "client-credentials", [])));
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
        string.Join(
            ' ',
            RuleTests.Diagnose(new(Samples.Read(Samples.Jwks())) { Seen = seen }).Causes!.Select(cause => cause.Id)
        );

    private static Observations Seen(double signMs, double hashMs, double storeMs, double rttMs)
    {
        (string, double) Request(string name, double ms) => (name, ms + storeMs + rttMs);
        TimedStep Probe(string name, double ms) => new(name, ms + storeMs + rttMs, 0);
        var login = Login(
            Request(Hop.Authorize, 0),
            Request(Hop.Password, hashMs),
            Request(Hop.Callback, signMs),
            Request(Hop.Token, (2 * signMs) + DecryptionMs)
        );
        return new(
            [new(TimedStep.Connect, rttMs, 0)],
            [login, login],
            [Probe(TimedStep.SessionWithCode, signMs), Probe(TimedStep.SessionWithIdToken, 2 * signMs)],
            "code",
            []
        );
    }

    private static double Ms(LoginDiagnosis found, string part) =>
        found.Inside.Waterfall.Where(stage => stage.Part == part).Sum(stage => stage.Ms);

    private static LoginDiagnosis Diagnose(Observations seen, params string[] inputs) =>
        RuleTests.Diagnose(new(Samples.Read(inputs)) { Server = OpenIddictProfile.Instance, Seen = seen }).Answer!;
}
