using System.Buffers.Text;
using System.Security.Cryptography;
using System.Security.Cryptography.X509Certificates;
using System.Text.Json;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Crypto.Passwords;
using TokenSigningBench.Crypto.Signing;

namespace TokenSigningBench.Crypto.Servers;

/// <summary>
/// Keycloak 26. The figures are from our one study of its CPU time: one core, warm, with batches about 20% apart.
/// </summary>
public sealed class KeycloakProfile() : ServerProfile("Keycloak", "/protocol/openid-connect/certs")
{
    public static KeycloakProfile Instance { get; } = new();

    public override string AuthorizePath => "/protocol/openid-connect/auth";

    public override IReadOnlyList<string> PathsBelowIssuer => [AuthorizePath, "/login-actions/"];
    public override string PoolSizeSetting => "Keycloak's --db-pool-max-size";
    public override string TracingAdvice =>
        "Take a few thread dumps during a slow login, with jcmd PID Thread.print. "
        + "Or set --tracing-enabled=true, which needs a new build of an optimized image, "
        + "and save a login's trace as OTLP or Jaeger JSON. Give either to tsb diagnose.";
    public override string AccessLogAdvice =>
        "Add each request's time to this log: start Keycloak with --http-access-log-pattern='%h %l %u %t "
        + "\"%r\" %s %b %D', and put quarkus.http.record-request-start-time=true in conf/quarkus.properties.";

    public override bool IsDotNet => false;
    public override HashSetting DefaultHash => ServerDefaults.Keycloak;

    /// <summary>Its hashes are pure Java.</summary>
    public override SpeedStudy Speed { get; } =
        new(
            "our own study: Keycloak 26.7.3 on JDK 25 against OpenSSL 3.0, AMD EPYC, December 2026 and January 2027",
            Language: "Java",
            RsaFactor: 1.5,
            new Dictionary<string, double>
            {
                [Pbkdf2Scheme.Sha256.Name] = 3.1,
                [Pbkdf2Scheme.Sha512.Name] = 2.2,
                [Argon2Scheme.Id.Name] = 2.5,
            },
            "3.1× as long for PBKDF2-SHA256, 2.2× for PBKDF2-SHA512, "
                + "1.5× for RSA and 2.5× for Argon2, or 2.3 times that after 6 of 14 starts"
        )
        {
            SlowStartFactors = new Dictionary<string, double> { [Argon2Scheme.Id.Name] = 2.3 },
        };

    /// <summary>Its CPU time for each request with one hash iteration, less 1 ms for each RSA-2048 signature.</summary>
    public override Overheads Overheads { get; } =
        new("our own study: Keycloak 26.7.3 on AMD Zen 3, December 2026", 7.6, 2.3, 1.4, 0.8, 0.6) { EcCheckMs = 0.7 };

    /// <summary>It hashes the public key (KeyUtils.createKeyId).</summary>
    public override string KeyId(X509Certificate2 certificate, KeySpec key, string algorithm) =>
        Base64Url.EncodeToString(SHA256.HashData(certificate.PublicKey.ExportSubjectPublicKeyInfo()));

    public override string? Recognise(JsonElement claims) =>
        claims.Text("iss")?.Contains("/realms/", StringComparison.Ordinal) == true
            ? "a token's issuer is a realm"
            : null;

    // Its management interface.
    public override int? MetricsPort => 9000;

    public override bool MakesOwnKeys => true;

    /// <summary>
    /// Of the active keys for an algorithm, the highest priority signs. A passive key is published (its guide,
    /// "Rotating keys").
    /// </summary>
    public override KeyRotation Rotation(NextKey next)
    {
        if (next.Key is { Type: KeyTypes.Rsa, Bits: not (2048 or 3072 or 4096) })
        {
            throw new InputException(
                $"Keycloak does not generate {next.Key}. Use --key rsa-2048, rsa-3072 or rsa-4096."
            );
        }

        var provider =
            next.Key.Type == KeyTypes.Rsa
                ? $"rsa-generated, with Key size {next.Key.Bits} and Algorithm {next.Algorithm}"
                : $"ecdsa-generated, with Elliptic Curve {next.Key.DisplayName}";
        var algorithm = next.ChangesAlgorithm
            ? $" Then in Realm settings > Tokens, set Default Signature Algorithm to {next.Algorithm}, "
                + "and likewise in each client that overrides it."
            : "";
        return new(
            Announce: new(
                $"In Realm settings > Keys, add the provider {provider}. "
                    + "Give it a Priority above every other provider's, and turn Enabled on and Active off."
                    + (
                        next.Key.Bits == 3072
                            ? " Keycloak offers 3072 bits from version 26.4. Before that, choose 4096."
                            : ""
                    )
            ),
            Switch: new(
                $"Turn Active on for the new provider.{algorithm} Then turn Active off for the old one, "
                    + "and leave it Enabled."
            ),
            Retire: new(
                "Turn Enabled off for the old provider. Leave the HMAC, AES and encryption providers as they are. "
                    + "If no RS256 key is left and something asks for one, Keycloak makes one by itself."
            ),
            "These steps were run on Keycloak 26.7.3, to RSA-3072 and to P-256."
        );
    }

    public override string? HashSnippet(HashSetting setting) =>
        setting.MemoryKiB is null
            ? $"# The realm's password policy\nhashAlgorithm({setting.Scheme}) and hashIterations({setting.Iterations})"
            : $"""
                # The realm's password policy, with no hashIterations: it would rehash at every login
                hashAlgorithm(argon2)
                # keycloak.conf
                spi-password-hashing-argon2-iterations={setting.Iterations}
                spi-password-hashing-argon2-memory={setting.MemoryKiB}
                """;

    // kc.sh sets -Xmx512m outside a container. It runs one hash for each core, and exits when the heap is full.
    public override double? DefaultHeapBytes => 512 << 20;

    public override string HasherName => ShortName;
    public override IReadOnlyList<PasswordScheme> HashSchemes => [Argon2Scheme.Id, Pbkdf2Scheme.Sha256];

    public override string Rehashing(bool isBuiltIn) =>
        "Existing hashes keep working. Keycloak replaces one that differs from the policy, "
        + "weaker or costlier, at its user's next login, which costs both hashes.";
}
