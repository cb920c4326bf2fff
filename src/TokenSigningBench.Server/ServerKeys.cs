using System.Security.Cryptography;
using System.Security.Cryptography.X509Certificates;
using Microsoft.IdentityModel.Tokens;
using TokenSigningBench.Crypto.Certificates;
using TokenSigningBench.Crypto.Signing;
using TokenSigningBench.Server.Metering;
using TokenSigningBench.Server.Store;

namespace TokenSigningBench.Server;

/// <summary>
/// The signing and encryption keys. Those that the server makes are kept in its database, so nodes that share it share
/// them.
/// </summary>
internal sealed class ServerKeys : IDisposable
{
    private readonly SigningKey _signing;
    private readonly RSA? _encryption;

    public ServerKeys(ServerOptions options, Database database)
    {
        var algorithm = options.Algorithm ?? SigningAlgorithms.RS256;
        if (algorithm is not (RsaAlgorithm or EcdsaAlgorithm))
        {
            throw new InputException(
                $"OpenIddict cannot sign an id_token with {algorithm}. Use RS, PS or ES with 256, 384 or 512."
            );
        }

        _signing = options.Key?.Invoke() ?? Stored(database, "signing", algorithm.DefaultKey);
        algorithm = options.Algorithm ?? SigningAlgorithms.For(Spec);
        if (!algorithm.Accepts(Spec) || Spec is { Type: KeyTypes.Rsa, Bits: < KeySpec.MinimumRsaBits })
        {
            throw new InputException(
                $"{algorithm} cannot sign with the {Spec} key of --cert. "
                    + $"It needs {(algorithm is RsaAlgorithm ? "RSA of at least 2048 bits" : algorithm.DefaultKey)}."
            );
        }

        _signing.SecurityKey.CryptoProviderFactory = new MeteredCrypto(options.ReloadKey ? Reloader(_signing) : null);
        Signing = new(_signing.SecurityKey, algorithm.Name);
        if (options.Encryption == TokenEncryption.Rsa)
        {
            _encryption = (
                (RsaSecurityKey)Stored(database, "encryption", SigningAlgorithms.RS256.DefaultKey).SecurityKey
            ).Rsa;
            Encryption = new(
                new RsaSecurityKey(_encryption) { CryptoProviderFactory = new MeteredCrypto(null) },
                SecurityAlgorithms.RsaOAEP,
                SecurityAlgorithms.Aes256CbcHmacSha512
            );
        }
        else
        {
            var secret = database.Secret("encryption/oct-256", () => RandomNumberGenerator.GetBytes(32));
            Encryption = new(
                new SymmetricSecurityKey(secret),
                SecurityAlgorithms.Aes256KW,
                SecurityAlgorithms.Aes256CbcHmacSha512
            );
        }
    }

    public KeySpec Spec => _signing.Spec;

    public SigningCredentials Signing { get; }

    public EncryptingCredentials Encryption { get; }

    public void Dispose()
    {
        _signing.Dispose();
        _encryption?.Dispose();
    }

    private static SigningKey Stored(Database database, string use, KeySpec spec)
    {
        AsymmetricAlgorithm key =
            spec.Type == KeyTypes.Rsa ? RSA.Create(spec.Bits) : KeyGenerator.CreateEcdsa(spec.Bits);
        key.ImportPkcs8PrivateKey(database.Secret($"{use}/{spec.Name}", key.ExportPkcs8PrivateKey), out _);
        return key is RSA rsa ? SigningKey.From(rsa) : SigningKey.From((ECDsa)key);
    }

    // Whatever form the key came in, the mistake is made with an ordinary PFX.
    private static Func<SigningKey> Reloader(SigningKey key)
    {
        var pfx = KeyCertificates.ThrowawayPfx(
            key.SecurityKey switch
            {
                RsaSecurityKey rsa => rsa.Rsa,
                X509SecurityKey x509 => x509.Certificate.GetRSAPrivateKey()!,
                var ec => ((ECDsaSecurityKey)ec).ECDsa,
            }
        );
        return () => SigningKey.FromPfx(pfx, BenchCertificate.Password, cacheProviders: false);
    }
}
