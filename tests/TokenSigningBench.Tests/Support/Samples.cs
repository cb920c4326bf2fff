using System.Buffers.Text;
using System.Collections.Concurrent;
using System.Security.Cryptography;
using System.Security.Cryptography.X509Certificates;
using System.Text;
using System.Text.Json;
using TokenSigningBench.Audit.Inputs;
using TokenSigningBench.Crypto.Signing;

namespace TokenSigningBench.Tests.Support;

/// <summary>Inputs for the readers, made from the throwaway keys.</summary>
public static class Samples
{
    public const string Password = "sämple";
    public const string Bcrypt = "$2a$05$CCCCCCCCCCCCCCCCCCCCC.E5YPO9kmyuRGyh0XouQYb4YMJKvyOeW";

    // Importing a private key checks its primes, which for RSA-8192 takes over a second.
    private static readonly ConcurrentDictionary<(int Bits, string Kid, string Payload), string> Tokens = [];
    private static readonly ConcurrentDictionary<int, string> Moduli = [];

    public static string Identity(int iterations = 100_000, int prf = 2, int derived = 32) =>
        Convert.ToBase64String([
            1,
            0,
            0,
            0,
            (byte)prf,
            .. BitConverter.GetBytes(iterations).Reverse(),
            0,
            0,
            0,
            16,
            .. Enumerable.Range(0, 16 + derived).Select(i => (byte)(251 + (i * 37))),
        ]);

    public static X509Certificate2 Certificate(
        int bits = 2048,
        int days = 365,
        X509KeyUsageFlags usage = X509KeyUsageFlags.DigitalSignature
    )
    {
        using var rsa = StandInKeys.Create(bits);
        return KeyCertificates.SelfSign(
            rsa,
            new("CN=sample"),
            HashAlgorithmName.SHA384,
            usage,
            DateTimeOffset.UtcNow.AddDays(-100),
            TimeSpan.FromDays(100 + days)
        );
    }

    public static byte[] Pfx(int iterations = 10) =>
        Certificate()
            .ExportPkcs12(
                new PbeParameters(PbeEncryptionAlgorithm.Aes256Cbc, HashAlgorithmName.SHA256, iterations),
                Password
            );

    public static string PrivatePem(int bits = 2048) => StandInKeys.Create(bits).ExportPkcs8PrivateKeyPem();

    public static string Token(int bits = 2048, string kid = "one", string payload = IdToken.Payload)
    {
        return Tokens.GetOrAdd(
            (bits, kid, payload),
            _ =>
            {
                using var key = SigningKey.From(StandInKeys.Create(bits));
                key.SecurityKey.KeyId = kid;
                return IdToken.Signer(SigningAlgorithms.RS256.Credentials(key), payload)();
            }
        );
    }

    public static string Jwks(int bits = 2048, string kid = "one", string alg = "RS256") =>
        JsonSerializer.Serialize(
            new
            {
                keys = new[]
                {
                    new
                    {
                        kty = "RSA",
                        kid,
                        alg,
                        n = Moduli.GetOrAdd(
                            bits,
                            _ => Base64Url.EncodeToString(StandInKeys.Create(bits).ExportParameters(false).Modulus)
                        ),
                        e = "AQAB",
                    },
                },
            }
        );

    public static string DuendeKey()
    {
        var container = new
        {
            Id = "one",
            Algorithm = "PS256",
            Parameters = StandInKeys.Create(2048).ExportParameters(true) is var p
                ? new
                {
                    p.Modulus,
                    p.Exponent,
                    p.D,
                    p.P,
                    p.Q,
                    p.DP,
                    p.DQ,
                    p.InverseQ,
                }
                : null,
        };
        return JsonSerializer.Serialize(
            new
            {
                Version = 1,
                Data = JsonSerializer.Serialize(container),
                DataProtected = false,
            }
        );
    }

    public static string Realm(int users = 2, string? policy = null) =>
        JsonSerializer.Serialize(
            new
            {
                realm = "test",
                passwordPolicy = policy,
                users = Enumerable
                    .Range(0, users)
                    .Select(i => new
                    {
                        username = $"user{i}",
                        credentials = new[]
                        {
                            new
                            {
                                type = "password",
                                secretData = JsonSerializer.Serialize(
                                    new { value = new byte[64], salt = new byte[16] }
                                ),
                                credentialData = """{"hashIterations":27500,"algorithm":"pbkdf2-sha256"}""",
                            },
                        },
                    }),
                components = new Dictionary<string, object[]>
                {
                    ["org.keycloak.keys.KeyProvider"] =
                    [
                        new
                        {
                            providerId = "rsa-generated",
                            config = new { priority = new[] { "1" }, keySize = new[] { "4096" } },
                        },
                        new
                        {
                            providerId = "rsa",
                            config = new
                            {
                                priority = new[] { "9" },
                                privateKey = new[] { StandInKeys.Create(2048).ExportRSAPrivateKey() },
                            },
                        },
                    ],
                },
                keycloakVersion = "24.0.1",
            }
        );

    public static Setup Read(params string[] texts) => Read([.. texts.Select(Encoding.UTF8.GetBytes)]);

    public static Setup Read(byte[][] files, string? password = Password) =>
        InputReader.Read(
            files.Select((bytes, i) => new InputSource($"file{i}", () => new MemoryStream(bytes))),
            new(password),
            CancellationToken.None
        );
}
