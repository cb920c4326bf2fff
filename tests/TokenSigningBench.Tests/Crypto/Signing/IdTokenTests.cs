using System.Security.Cryptography.X509Certificates;
using System.Text.Json;
using Microsoft.IdentityModel.Tokens;
using TokenSigningBench.Benchmarks;
using TokenSigningBench.Benchmarks.Suites;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Crypto.Signing;

namespace TokenSigningBench.Tests.Crypto.Signing;

public sealed class IdTokenTests
{
    public static TheoryData<string> Algorithms => [.. SigningAlgorithms.All.Select(algorithm => algorithm.Name)];

    public static TheoryData<string> SigningIds =>
        [.. DefaultSuite.Suite.Cases(new()).Where(c => c.Work.Key is not null).Select(c => c.Id)];

    [Theory]
    [MemberData(nameof(SigningIds))]
    public async Task Jose_verifies_the_token_that_is_timed(string id)
    {
        var timed = DefaultSuite.Suite.Cases(new()).Single(c => c.Id == id);
        using var keys = new Fixtures(await SharedCertificates.GetAsync());
        var token = (string)timed.Prepare(keys).Invoke();
        var key = timed.Certificate is { } certificate
            ? keys.Load(certificate)
            : keys.Generate(SigningAlgorithms.Get(timed.Work.Algorithm!), timed.Work.Key!);

        Assert.Equal(timed.Work.Key, key.Spec);
        Assert.Equal(IdToken.Payload, VerifyWithJose(token, timed.Work.Algorithm!, key));
    }

    [Theory]
    [MemberData(nameof(Algorithms))]
    public void Every_algorithm_keeps_the_contract(string name)
    {
        var algorithm = SigningAlgorithms.Get(name);
        using SigningKey key = algorithm.CreateKey(algorithm.DefaultKey),
            other = algorithm.CreateKey(algorithm.DefaultKey);
        var credentials = algorithm.Credentials(key);
        var token = IdToken.Signer(credentials)();

        Assert.True(algorithm.Accepts(key.Spec));
        Assert.Equal(key.Spec, SigningAlgorithms.ParseKey(key.Spec.Name));
        Assert.True(IdToken.Verifier(credentials)(token));
        Assert.False(IdToken.Verifier(algorithm.Credentials(other))(token));
        Assert.Equal(IdToken.Payload, VerifyWithJose(token, name, key));
    }

    [Theory]
    [InlineData(2048)]
    [InlineData(3072)]
    [InlineData(4096)]
    [InlineData(8192)]
    public void A_stand_in_is_a_working_key_of_its_size(int bits)
    {
        using var key = SigningKey.From(StandInKeys.Create(bits));

        Assert.Equal(bits, key.Spec.Bits);
        Assert.Equal(
            IdToken.Payload,
            VerifyWithJose(IdToken.Signer(SigningAlgorithms.RS256.Credentials(key))(), "RS256", key)
        );
    }

    [Fact]
    public void A_sized_payload_is_json_of_exactly_that_size() =>
        Assert.All(
            Enumerable.Range(450, 100).Append(8192),
            bytes => Assert.Equal(bytes, JsonElement.Parse(IdToken.PayloadOfSize(bytes)).GetRawText().Length)
        );

    // When this fails, IdentityModel has been fixed: remove KeySpec.EmptySignatureWarning and LongSignatureHandler.
    [Theory]
    [InlineData("RS256", true)]
    [InlineData("RS384", true)]
    [InlineData("PS256", true)]
    [InlineData("PS384", true)]
    [InlineData("RS512", false)]
    [InlineData("PS512", false)]
    public void JsonWebTokenHandler_leaves_some_oversized_signatures_empty(string algorithm, bool isEmpty)
    {
        using var key = SigningKey.From(StandInKeys.Create(8192));

        var credentials = new Microsoft.IdentityModel.Tokens.SigningCredentials(
            SigningAlgorithms.RS256.Credentials(key).Key,
            algorithm
        );

        var token = new Microsoft.IdentityModel.JsonWebTokens.JsonWebTokenHandler().CreateToken(
            IdToken.Payload,
            credentials
        );

        Assert.Equal(isEmpty, token.EndsWith('.'));
    }

    [Fact]
    public void The_payload_has_duendes_claims() =>
        Assert.Equal(
            "iss nbf iat exp aud amr nonce at_hash sid sub auth_time idp",
            string.Join(' ', JsonElement.Parse(IdToken.Payload).EnumerateObject().Select(claim => claim.Name))
        );

    [Fact]
    public void A_wrong_signature_or_payload_is_refused()
    {
        var algorithm = SigningAlgorithms.Get("ES256");
        using SigningKey key = algorithm.CreateKey(algorithm.DefaultKey),
            other = algorithm.CreateKey(algorithm.DefaultKey);
        var credentials = algorithm.Credentials(key);

        Assert.Throws<MeasurementException>(() =>
            IdToken.Check(IdToken.Signer(algorithm.Credentials(other))(), credentials)
        );
        Assert.Throws<MeasurementException>(() =>
            IdToken.Check(IdToken.Signer(credentials, """{"sub":"x"}""")(), credentials)
        );
    }

    [Fact]
    public async Task A_key_signs_again_after_it_was_disposed_and_reloaded()
    {
        var folder = await SharedCertificates.GetAsync();
        string Sign()
        {
            using var key = SigningKey.From(folder.Load(new(2048, 256)));
            return IdToken.Signer(SigningAlgorithms.RS256.Credentials(key))();
        }

        Assert.Equal(Sign(), Sign());
    }

    internal static string VerifyWithJose(string token, string algorithm, SigningKey key)
    {
        if (key.SecurityKey is RawSecurityKey raw)
        {
            var encoded = Base64UrlEncoder.Encode(raw.PublicKey);
            object bare =
                key.Spec.Type == KeyTypes.Okp
                    ? new
                    {
                        kty = "OKP",
                        crv = "Ed25519",
                        x = encoded,
                    }
                    : new { kty = "AKP", pub = encoded };
            return Peer.Node(
                "verify-token.js",
                Json.Write(
                    new
                    {
                        token,
                        algorithm,
                        jwk = bare,
                    }
                )
            );
        }

        var full = JsonWebKeyConverter.ConvertFromSecurityKey(
            key.SecurityKey is X509SecurityKey x509
                ? new RsaSecurityKey(x509.Certificate.GetRSAPublicKey())
                : key.SecurityKey
        );
        var jwk = new
        {
            kty = full.Kty,
            crv = full.Crv,
            x = full.X,
            y = full.Y,
            n = full.N,
            e = full.E,
            k = full.K,
        };
        return Peer.Node(
            "verify-token.js",
            Json.Write(
                new
                {
                    token,
                    algorithm,
                    jwk,
                }
            )
        );
    }
}
