using Microsoft.IdentityModel.Tokens;

namespace TokenSigningBench.Crypto.Signing;

/// <summary>A JWS algorithm: its <c>alg</c> name, and how to make a key that it signs with.</summary>
/// <param name="defaultKey">The smallest key that its standard allows.</param>
public abstract class SigningAlgorithm(string name, KeySpec defaultKey)
{
    public string Name { get; } = name;

    public KeySpec DefaultKey { get; } = defaultKey;

    /// <summary>The library that does the arithmetic, where it is not the platform's.</summary>
    public virtual string? Library => null;

    /// <summary>A signature takes a random number of tries.</summary>
    public virtual bool TimeVaries => false;

    /// <summary>
    /// Whether the standard lets this algorithm use the key. IdentityModel does not check: it signs ES256 with P-384.
    /// </summary>
    public virtual bool Accepts(KeySpec key) => key == DefaultKey;

    public abstract SigningKey CreateKey(KeySpec spec);

    public SigningCredentials Credentials(SigningKey key) =>
        key.SecurityKey is X509SecurityKey x509
            ? new X509SigningCredentials(x509.Certificate, Name) { CryptoProviderFactory = x509.CryptoProviderFactory }
            : new SigningCredentials(key.SecurityKey, Name);

    public override string ToString() => Name;
}
