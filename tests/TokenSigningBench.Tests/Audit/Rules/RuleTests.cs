using System.Security.Cryptography;
using System.Security.Cryptography.X509Certificates;
using TokenSigningBench.Audit.Costs;
using TokenSigningBench.Common.Documents;
using TokenSigningBench.Crypto.Passwords;
using TokenSigningBench.Crypto.Servers;
using TokenSigningBench.Crypto.Signing;
using TokenSigningBench.Crypto.Timing;
using TokenSigningBench.Diagnostics;
using TokenSigningBench.Diagnostics.Reports;

namespace TokenSigningBench.Tests.Audit.Rules;

public sealed class RuleTests
{
    private static readonly Dictionary<string, Func<string[]>> Inputs = new()
    {
        [""] = () =>
            [
                Samples.Token(),
                Samples.Jwks(),
                Samples.PrivatePem(),
                Samples.Certificate().ExportCertificatePem(),
                "$argon2id$v=19$m=19456,t=2,p=1$c2FsdA$" + Convert.ToBase64String(new byte[32]),
            ],
        ["Warning oversized-signing-key"] = () => [Samples.Token(8192)],
        ["Warning oversized-signing-key, Warning weak-password-hash, Info bcrypt-length-limit"] = () =>
            [
                Samples.Token(8192),
                Samples.Certificate(usage: X509KeyUsageFlags.KeyEncipherment).ExportCertificatePem(),
                Samples.PrivatePem(),
                Samples.Bcrypt,
            ],
        ["Info oversized-signing-key"] = () => [Samples.Jwks(4096)],
        ["Error weak-signing-key"] = () => [RSA.Create(1024).ExportSubjectPublicKeyInfoPem()],
        ["Error certificate-expired"] = () =>
            [Samples.Certificate(days: -1).ExportCertificatePem(), Samples.PrivatePem()],
        ["Warning certificate-expiring"] = () =>
            [Samples.Certificate(days: 29).ExportCertificatePem(), Samples.PrivatePem()],
        ["Error certificate-not-for-signing"] = () =>
            [
                Samples.Certificate(usage: X509KeyUsageFlags.KeyEncipherment).ExportCertificatePem(),
                Samples.PrivatePem(),
            ],
        ["Info no-private-key"] = () => [Samples.Certificate().ExportCertificatePem()],
        ["Warning pfx-over-loader-limits, Info pfx-cipher-compatibility"] = () =>
            [Convert.ToBase64String(Samples.Pfx(300_001))],
        ["Error algorithm-key-mismatch"] = () => [Samples.Jwks(alg: "ES256")],
        ["Error kid-mismatch"] = () => [Samples.Token(kid: "oneRS256"), Samples.Jwks()],
        ["Error key-mismatch"] = () => [Samples.Token(3072), Samples.Jwks()],
        ["Error key-mismatch, Info no-private-key"] = () =>
            [Samples.PrivatePem(3072) + "\n" + Samples.Certificate().ExportCertificatePem()],
        ["Warning weak-password-hash, Info bcrypt-length-limit"] = () => [Samples.Bcrypt],
        ["Error weak-password-hash"] = () => ["{noop}pear"],
        ["Info client-secret-hashes"] = () => [$"ClientId,ClientSecret\nshop,{Samples.Identity(10_000, prf: 1)}"],
        ["Warning slow-password-hash, Info bcrypt-length-limit"] = () => [Samples.Bcrypt.Replace("$05$", "$16$")],
        ["Info faster-pbkdf2-available"] = () => [Samples.Identity(220_000)],
        [
            "Warning multi-block-pbkdf2, Warning weak-password-hash, Info keycloak-24-default-hash, Info oversized-signing-key, Info policy-differs-from-hashes"
        ] = () => [Samples.Realm()],
        ["Info no-stored-hashes, Info oversized-signing-key"] = () =>
            [Samples.Realm(users: 0, "hashIterations(300000)")],
    };

    public static TheoryData<string> Expectations => [.. Inputs.Keys];

    [Theory]
    [MemberData(nameof(Expectations))]
    public void Each_fault_gets_its_finding_and_no_other(string expected) =>
        Assert.Equal(
            expected,
            string.Join(
                ", ",
                Diagnose(new(Samples.Read(Inputs[expected]())))
                    .Findings.Select(finding => $"{finding.Severity} {finding.Id}")
            )
        );

    [Theory]
    [InlineData("duende", "code", "authorize 0+0, token 2+0")]
    [InlineData("duende", "id_token", "authorize 1+0")]
    [InlineData("duende", "implicit", "authorize 2+0")]
    [InlineData("duende", "token+code+id_token", "authorize 2+0, token 2+0")]
    [InlineData("keycloak", "client-credentials", "token 1+0")]
    [InlineData("openiddict", "code", "authorize 1+0, token 2+1")]
    [InlineData("openiddict", "refresh", "token 3+1")]
    public void The_server_and_flow_set_the_operations(string server, string flow, string expected) =>
        Assert.Equal(
            expected,
            string.Join(
                ", ",
                new LoginModel(ServerProfiles.Get(server), Flows.Parse(flow), "").Operations.Select(step =>
                    $"{step.Endpoint} {step.Signatures}+{step.Decryptions}"
                )
            )
        );

    [Theory]
    [InlineData(100, "more than you observed")]
    [InlineData(200, "mostly the password hash")]
    [InlineData(2000, "This is not cryptography")]
    public void An_observed_time_is_split(double observedMs, string verdict)
    {
        var split = Diagnose(
            new(Samples.Read(Samples.Token(8192), Samples.Identity())) { ObservedMs = observedMs }
        ).Observed!;

        Assert.Equal(
            (100, 64, Math.Max(0, observedMs - 164), 16),
            (split.HashingMs, split.SigningMs, split.UnexplainedMs, split.ReloadMs)
        );
        Assert.Contains(verdict, split.Verdict);
    }

    [Theory]
    [InlineData("""{"idp":"idsrv"}""", "duende")]
    [InlineData("""{"iss":"https://id.example/core","aud":"https://id.example/core/resources"}""", "duende")]
    [InlineData("""{"sub":"a"}""", "openiddict")]
    public void A_token_outweighs_the_address_that_identityserver3_shares_with_openiddict(string claims, string server)
    {
        var setup = Samples.Read(Samples.Token(payload: claims));
        var byAddress = ServerProfiles.CluesInJwksAddress(new("https://id.example/core/.well-known/jwks"));

        Assert.Equal(
            server,
            LoginModel.Infer(setup with { Clues = [.. byAddress, .. setup.Clues] }, null, null).ServerName
        );
    }

    [Fact]
    public void A_ca_in_its_own_file_is_not_taken_for_the_signer()
    {
        var request = new CertificateRequest(
            "CN=ca",
            StandInKeys.Create(4096),
            HashAlgorithmName.SHA256,
            RSASignaturePadding.Pkcs1
        );
        request.CertificateExtensions.Add(X509BasicConstraintsExtension.CreateForCertificateAuthority());
        var now = DateTimeOffset.UtcNow;
        using var ca = request.CreateSelfSigned(now, now.AddDays(99));
        using var leaf = new CertificateRequest(
            "CN=leaf",
            StandInKeys.Create(2048),
            HashAlgorithmName.SHA256,
            RSASignaturePadding.Pkcs1
        ).Create(ca, now, now.AddDays(90), [1]);

        Assert.Equal(
            2048,
            Assert
                .Single(Samples.Read(ca.ExportCertificatePem(), leaf.ExportCertificatePem(), Samples.PrivatePem()).Keys)
                .Spec.Bits
        );
    }

    [Fact]
    public Task The_report_matches_its_snapshot() =>
        Verify(
            MarkdownRenderer.Render(
                DiagnosisReport.Build(
                    Diagnose(
                        new(Samples.Read(Samples.Token(8192), $"id;hash\r\n1;{Samples.Identity()}\r\n2;bad", ""))
                        {
                            ObservedMs = 500,
                        }
                    )
                )
            )
        );

    internal static DiagnosisResult Diagnose(DiagnosisRequest request)
    {
        var hashes = request
            .Setup.Hashes.Select(pair => new HashCost(
                pair.Key,
                pair.Value,
                new(PasswordSchemes.Get(pair.Key.Scheme).Work(pair.Key) / 1000, TimingSource.Measured)
            ))
            .ToList();
        var keys = request.Setup.Keys.Select(key => new KeyCost(
            key,
            new(0.5 * Math.Pow(key.Spec.Bits / 2048.0, 3), TimingSource.StandIn)
        ));
        var costs = new UnitCosts([.. keys], hashes)
        {
            ClientSecrets =
            [
                .. request.Setup.ClientSecrets.Select(pair => new HashCost(
                    pair.Key,
                    pair.Value,
                    new(2, TimingSource.Measured)
                )),
            ],
            UsualRsaMs = 0.5,
            RecommendedKeyMs = 1.5,
            FastHashMs = hashes is [{ Scheme: Pbkdf2Scheme } first, ..] ? first.Verify.Ms / 2 : null,
            ReloadMs = 8,
        };
        return Diagnoser.Diagnose(request, costs);
    }
}
