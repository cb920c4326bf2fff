using System.Security.Cryptography;
using System.Security.Cryptography.X509Certificates;
using TokenSigningBench.Crypto.Signing;

namespace TokenSigningBench.Audit.Inputs;

/// <summary>A key that an input holds or speaks of.</summary>
public sealed record FoundKey(KeySpec Spec)
{
    public const string ForSigning = "sig",
        ForEncryption = "enc";

    public const int UsualPrimes = 2;

    public string Source { get; init; } = "";

    /// <summary>
    /// RSA's modulus, an uncompressed point or a raw public key. Null where only the kind of key is known.
    /// </summary>
    public byte[]? Public { get; init; }

    /// <summary>RSA's public exponent.</summary>
    public byte[]? Exponent { get; init; }

    public bool HasPrivateKey { get; init; }

    /// <summary>How many primes an RSA modulus has, which only the private key shows.</summary>
    public int Primes { get; init; } = UsualPrimes;

    /// <summary>Imports the private key, if it is one that the platform signs with.</summary>
    public Func<SigningKey>? Load { get; init; }

    /// <summary>Null for a key whose private numbers we have, or lack.</summary>
    public KeyHolder? Holder { get; init; }

    public string Use { get; init; } = ForSigning;

    internal bool Encrypts => Use == ForEncryption;

    /// <summary>
    /// Its certificate allows encryption and not signing, and no input shows it signing all the same.
    /// </summary>
    internal bool OnlyEnciphers =>
        Signs != true
        && Certificate?.Usage is { } usage
        && usage.HasFlag(X509KeyUsageFlags.KeyEncipherment)
        && !usage.HasFlag(X509KeyUsageFlags.DigitalSignature);

    /// <summary>The algorithms that the inputs name for it.</summary>
    public IReadOnlyList<string> Algorithms { get; init; } = [];

    /// <summary>The one that it is timed with: a named one that fits it, else the usual one for its kind.</summary>
    public SigningAlgorithm? Algorithm =>
        Algorithms
            .Select(SigningAlgorithms.Find)
            .Concat(SigningAlgorithms.All)
            .FirstOrDefault(candidate => candidate?.Accepts(Spec) == true);

    /// <summary>The ids under which the inputs, other than tokens, hold it.</summary>
    public IReadOnlyList<string> KeyIds { get; init; } = [];

    public CertificateFacts? Certificate { get; init; }

    public PfxFacts? Pfx { get; init; }

    /// <summary>The input that is the PFX, where several hold the key.</summary>
    public string? PfxSource { get; init; }

    /// <summary>True if an input shows that it signs tokens, false if one shows that it does not.</summary>
    public bool? Signs { get; init; }

    /// <summary>Equal for the same key, in whatever form it came.</summary>
    public string? PublicId => Public is null ? null : Convert.ToHexString(SHA256.HashData(Public));

    public FoundKey Named(string? keyId, string? algorithm) =>
        this with
        {
            KeyIds = keyId is null ? KeyIds : [keyId],
            Algorithms = algorithm is null ? Algorithms : [algorithm],
        };
}

/// <param name="Hash">The hash of the certificate's own signature.</param>
/// <param name="Usage">Null if it has no key usage extension, which allows every use.</param>
public sealed record CertificateFacts(
    string Subject,
    string Issuer,
    DateTimeOffset NotBefore,
    DateTimeOffset NotAfter,
    string? Hash,
    X509KeyUsageFlags? Usage,
    bool IsAuthority
);

/// <param name="Ciphers">What protects its contents: <c>AES</c>, <c>3DES</c>, <c>RC2</c>.</param>
/// <param name="Iterations">The count of each password derivation, the MAC's included.</param>
public sealed record PfxFacts(IReadOnlyList<string> Ciphers, IReadOnlyList<int> Iterations, int Keys, int Certificates);

/// <summary>What keeps a private key and signs with it, so that its time can only be found by asking it.</summary>
public enum KeyHolder
{
    /// <summary>The system's certificate store, which signs on this machine's cores.</summary>
    Store,

    /// <summary>A PKCS #11 token, such as an HSM.</summary>
    Token,
}
