using TokenSigningBench.Core.Diagnosis;
using TokenSigningBench.Core.Live;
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
        Assert.Equal(cause == Culprit.Signing, verdict.Fix?.Contains("RSA") == true);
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
            [new(Hop.Authorize, 20, 20), new(Hop.Password, 700, 700), new(Hop.Token, 20, 20)],
            [new(Step.SessionWithCode, 600, 600)],
            "code",
            []
        );

        Assert.Equal(
            (Culprit.Elsewhere, 100),
            Judge(seen, Samples.Jwks()) is var verdict ? (verdict.Cause, verdict.PasswordCheckMs) : default
        );
    }

    [Fact]
    public void Tokens_signed_in_the_password_request_are_signing_even_with_no_probe()
    {
        var seen = new Observations([], [new(Hop.Authorize, 5, 5), new(Hop.Password, 100, 100)], [], "id_token token", []);
        var verdict = RuleTests.Diagnose(new(Samples.Read(Samples.Jwks(8192))) { Server = KeycloakProfile.Instance, Seen = seen }).Verdict!;

        Assert.Equal((Culprit.Signing, 96, 4), (verdict.Cause, verdict.SigningMs, verdict.PasswordCheckMs));
    }

    private static Observations Seen(double signMs, double hashMs, double storeMs, double rttMs)
    {
        Step Request(string name, double ms) => new(name, ms + storeMs + rttMs, 0);
        return new(
            [new(Step.Connect, rttMs, 0)],
            [
                Request(Hop.Authorize, 0),
                Request(Hop.Password, hashMs),
                Request(Hop.Callback, signMs),
                Request(Hop.Token, (2 * signMs) + DecryptionMs),
            ],
            [Request(Step.SessionWithCode, signMs), Request(Step.SessionWithIdToken, 2 * signMs)],
            "code",
            []
        );
    }

    private static LiveVerdict Judge(Observations seen, params string[] inputs) =>
        RuleTests.Diagnose(new(Samples.Read(inputs)) { Server = OpenIddictProfile.Instance, Seen = seen }).Verdict!;
}
