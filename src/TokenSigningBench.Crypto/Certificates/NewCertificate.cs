using System.Buffers.Text;
using System.Security.Cryptography;
using System.Security.Cryptography.X509Certificates;
using System.Text;
using System.Text.RegularExpressions;
using TokenSigningBench.Common.Files;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Crypto.Servers;
using TokenSigningBench.Crypto.Signing;

namespace TokenSigningBench.Crypto.Certificates;

/// <summary>A certificate that was made and written.</summary>
/// <param name="Backups">The new names of the files that it took the place of.</param>
public sealed record IssuedCertificate(
    IReadOnlyList<string> Files,
    KeySpec Key,
    string Use,
    string Algorithm,
    string Subject,
    DateTimeOffset NotBefore,
    DateTimeOffset NotAfter,
    string Thumbprint,
    IReadOnlyDictionary<string, string> Kid,
    IReadOnlyList<string> Backups
)
{
    /// <summary>A server's name in <see cref="Kid"/>.</summary>
    public static string FieldOf(ServerProfile server) =>
        System.Text.Json.JsonNamingPolicy.CamelCase.ConvertName(server.ShortName);
}

/// <summary>An order for a certificate to deploy.</summary>
/// <param name="Hash">The hash of the certificate's own signature; null for the one that suits the key.</param>
/// <param name="Legacy">Protect the PFX with 3DES, because Windows Server 2016 cannot read AES.</param>
/// <param name="Force">Rename files of the same name, where they would be refused.</param>
public sealed partial record NewCertificate(
    KeySpec Key,
    string Folder,
    string Name,
    string Subject,
    int Days,
    string? Hash = null,
    bool ForEncryption = false,
    bool Legacy = false,
    bool Force = false
)
{
    /// <summary>What OpenIddict's AddEncryptionCertificate uses.</summary>
    public const string EncryptionAlgorithm = "RSA-OAEP";

    // .NET's loader allows 300,000 for each of a PFX's three derivations. A third of that loads in about 0.1 s.
    private const int PasswordIterations = 100_000;

    private static readonly string[] Hashes = ["SHA256", "SHA384", "SHA512"];
    private static readonly string[] Extensions = [".pfx", ".crt", ".key", ".jwks.json"];

    private string[] Paths => [.. Extensions.Select(extension => Path.Combine(Folder, Name + extension))];

    /// <summary>The first of its files that is already there; null if none is.</summary>
    public string? ExistingFile => Paths.FirstOrDefault(Path.Exists);

    public void ValidateKey()
    {
        if (Key is not { Type: KeyTypes.Rsa or KeyTypes.Ec })
        {
            throw new InputException(
                $"--key {Key.Name} has no certificate that login servers load. "
                    + "Use rsa-2048 or larger, ec-p256, ec-p384 or ec-p521."
            );
        }
        if (Key.Type == KeyTypes.Rsa && (Key.Bits < KeySpec.MinimumRsaBits || Key.Bits % 64 != 0))
        {
            throw new InputException(
                $"--key {Key.Name} is refused: RFC 7518 demands at least 2048 bits, "
                    + "and the size must be a multiple of 64. Leave out --key."
            );
        }
        if (ForEncryption && Key.Type != KeyTypes.Rsa)
        {
            throw new InputException(
                $"Encryption needs an RSA key, not {Key.Name}: OpenIddict encrypts tokens with RSA-OAEP. "
                    + "Leave out --key."
            );
        }
    }

    /// <summary>Finds every fault that can be found before the password is asked for and the key is made.</summary>
    public void Validate()
    {
        ValidateKey();
        if (!SafeName().IsMatch(Name))
        {
            throw new InputException(
                $"--name '{Name}' must be a plain file name: letters, digits, '.', '_' and '-'. "
                    + "Name the folder with --out."
            );
        }
        _ = (ParseSubject(), ParseHash());
        if (!Force && ExistingFile is { } existing)
        {
            throw new InputException(
                $"{existing} exists, and a private key is never overwritten by accident. "
                    + "Choose another --name, or add --force to keep it under another name."
            );
        }
    }

    public async Task<IssuedCertificate> IssueAsync(string password, DateTimeOffset now, CancellationToken cancellation)
    {
        Validate();
        using var held =
            FolderLock.TryAcquire(Folder)
            ?? throw new InputException($"Another run is writing to '{Folder}'. Try again when it has finished.");
        using AsymmetricAlgorithm key =
            Key.Type == KeyTypes.Rsa
                ? await KeyGenerator.CreateRsaAsync(Key.Bits, cancellation)
                : KeyGenerator.CreateEcdsa(Key.Bits);
        var usage = ForEncryption ? X509KeyUsageFlags.KeyEncipherment : X509KeyUsageFlags.DigitalSignature;
        using var certificate = KeyCertificates.SelfSign(
            key,
            ParseSubject(),
            ParseHash(),
            usage,
            now,
            TimeSpan.FromDays(Days)
        );

        var (use, algorithm) = ForEncryption ? ("enc", EncryptionAlgorithm) : ("sig", SigningAlgorithms.For(Key).Name);
        var aes = new PbeParameters(PbeEncryptionAlgorithm.Aes256Cbc, HashAlgorithmName.SHA256, PasswordIterations);
        var tripleDes = new PbeParameters(
            PbeEncryptionAlgorithm.TripleDes3KeyPkcs12,
            HashAlgorithmName.SHA1,
            PasswordIterations
        );
        (byte[] Content, bool IsSecret)[] files =
        [
            (certificate.ExportPkcs12(Legacy ? tripleDes : aes, password), true),
            (Encoding.ASCII.GetBytes(certificate.ExportCertificatePem() + "\n"), false),
            (Encoding.ASCII.GetBytes(key.ExportEncryptedPkcs8PrivateKeyPem(password, aes) + "\n"), true),
            (Encoding.UTF8.GetBytes(PublicJwks(key, certificate, use, algorithm)), false),
        ];

        // Again, now that the folder is ours: another run may have finished while this one asked for the password.
        Validate();
        var backups = SecretFiles.Write([
            .. Paths.Zip(files, (path, file) => new NewFile(path, file.Content, file.IsSecret)),
        ]);
        return new(
            Paths,
            Key,
            use,
            algorithm,
            certificate.Subject,
            certificate.NotBefore.ToUniversalTime(),
            certificate.NotAfter.ToUniversalTime(),
            certificate.Thumbprint,
            ServerProfiles.All.ToDictionary(
                IssuedCertificate.FieldOf,
                server => server.KeyId(certificate, Key, algorithm)
            ),
            backups
        );
    }

    private string PublicJwks(AsymmetricAlgorithm key, X509Certificate2 certificate, string use, string algorithm)
    {
        static string? Encode(byte[]? bytes) => bytes is null ? null : Base64Url.EncodeToString(bytes);
        var (rsa, point) = ((key as RSA)?.ExportParameters(false), (key as ECDsa)?.ExportParameters(false).Q);
        var jwk = new
        {
            kty = Key.Type,
            use,
            alg = algorithm,
            kid = certificate.Thumbprint,
            n = Encode(rsa?.Modulus),
            e = Encode(rsa?.Exponent),
            crv = point is null ? null : Key.DisplayName,
            x = Encode(point?.X),
            y = Encode(point?.Y),
            x5t = Encode(certificate.GetCertHash()),
            x5c = new[] { Convert.ToBase64String(certificate.RawData) },
        };
        return Json.Write(new { keys = new[] { jwk } });
    }

    private HashAlgorithmName ParseHash()
    {
        if (Hash is null)
            return new(Key.Type == KeyTypes.Ec ? $"SHA{Math.Min(Key.Bits, 512)}" : "SHA256");

        var name = Hash.Replace("-", "").ToUpperInvariant();
        return Hashes.Contains(name) ? new(name) : throw Names.Unknown("certificate hash", Hash, Hashes);
    }

    private X500DistinguishedName ParseSubject()
    {
        try
        {
            if (Subject.Contains('='))
                return new(Subject);

            var builder = new X500DistinguishedNameBuilder();
            builder.AddCommonName(Subject);
            return builder.Build();
        }
        catch (Exception error) when (error is CryptographicException or ArgumentException)
        {
            throw new InputException(
                $"--subject '{Subject}' is not a name that a certificate can hold. "
                    + "Write it like 'CN=login.example.com, O=Example'.",
                error
            );
        }
    }

    [GeneratedRegex(@"^[\w][\w.-]{0,99}\z")]
    private static partial Regex SafeName();
}
