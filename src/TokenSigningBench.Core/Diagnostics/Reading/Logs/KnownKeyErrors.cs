using static TokenSigningBench.Core.Diagnostics.Reading.Logs.KnownException;

namespace TokenSigningBench.Core.Diagnostics.Reading.Logs;

/// <summary>The errors of keys and certificates. The first that matches counts. The IDX codes are Microsoft.IdentityModel's.</summary>
internal static class KnownKeyErrors
{
    private const string KeyRingFix =
        "Keep the key ring in lasting, shared storage (AddDataProtection().PersistKeysTo…), with the same SetApplicationName on every node, "
        + "and restore the old ring if you can.";
    private const string UnknownKidFix =
        "If the key was just changed, the validator's copy of the JWKS is old: publish a key before it signs, and until its tokens expire. "
        + "Otherwise look for nodes that each make their own key, or a validator whose authority is another server.";
    private const string NotVerifiedFix =
        "Run tsb diagnose on the token and the issuer's JWKS together. If the key is missing, look for nodes that each make their own key, "
        + "a key that is made anew at each start, or a validator whose authority is another server.";

    public static IReadOnlyList<KnownException> All { get; } =
    [
        Finding(
            "development-certificate",
            @"Exception.*AddDevelopment(Signing|Encryption)Certificate",
            "The server uses OpenIddict's development certificates, which need a user's certificate store that a server seldom has.",
            "Make real ones with tsb certs new, one for signing and one for encryption, and register them with AddSigningCertificate and AddEncryptionCertificate."
        ),
        Finding(
            "certificate-expired",
            "at least one of the registered certificates must be valid",
            "OpenIddict does not start, because every signing certificate, or every encryption certificate, has expired or is not yet valid.",
            "Make a new one with tsb certs rotate --server openiddict, and register it beside the old one."
        ),
        Finding(
            "signing-key-unprotect-failed",
            @"Error unprotecting (key with kid|the IdentityServer signing key)|not found in the key ring.*DataProtectionKeyProtector",
            "The server cannot decrypt a stored signing key: the data protection key ring that encrypted it is lost, or is not shared by every node.",
            $"{KeyRingFix} Delete the stored key only if you cannot: the tokens that it signed no longer validate."
        ),
        Finding(
            "key-ring-not-shared",
            "was not found in the key ring",
            "A cookie or a token was protected with a data protection key that this node does not have.",
            KeyRingFix
        ),
        Finding(
            "private-key-inaccessible",
            @"Keyset does not exist|CryptographicException.{0,300}(Access (is )?denied|cannot find the file specified)",
            "The process cannot read a private key, or cannot write the key file that loading a PFX makes on Windows.",
            "For a certificate in the store, let the server's account read its key (certlm.msc, All Tasks, Manage Private Keys). "
                + "For a PFX, check its path, and load it once at start-up with X509KeyStorageFlags.EphemeralKeySet, or turn on Load User Profile in IIS."
        ),
        Finding(
            "private-key-inaccessible",
            "BIO routines:[^\n]*(system lib|no such file)",
            "The process cannot open the file of a key or a certificate.",
            "Check that the file is at that path on the server or in its container, and that the server's user may read it."
        ),
        Finding(
            "key-password-wrong",
            @"mac verify failure|certificate data\s+cannot|specified network password is not correct",
            "A PFX cannot be opened with the password that the server has.",
            "Run tsb diagnose on that file with the same password. If it opens, check how the server gets the password, and whether its Windows can read a PFX that uses AES."
        ),
        Finding(
            "algorithm-key-mismatch",
            "IDX10634",
            "IDX10634: the algorithm is not supported with that key.",
            "Use RS256 or PS256 with an RSA key, and ES256 with a P-256 key in an ECDsaSecurityKey. If they do match, check the algorithm's spelling."
        ),
        Finding(
            "weak-signing-key",
            "IDX10630",
            "IDX10630: the signing key is smaller than the library allows, which for RSA is 2,048 bits.",
            "Make a new key with tsb certs new. Do not lower the library's minimum."
        ),
        Finding(
            "weak-signing-key",
            "IDX10720|IDX10653|IDX10603",
            "The shared secret is shorter than its algorithm allows, which for HS256 is 256 bits.",
            "Use a random secret of at least that length."
        ),
        Finding(
            "private-key-inaccessible",
            "Invalid provider type specified",
            "The private key is stored with CNG, and the code that reads it knows only the older CryptoAPI.",
            "Read it with GetRSAPrivateKey() in place of PrivateKey, and update the library that signs."
        ),
        Finding(
            "unknown-kid",
            "IDX10503.{0,40}token's kid is",
            "IDX10503: the token's kid matches none of the validator's keys.",
            UnknownKidFix
        ),
        Finding("unknown-kid", "IDX10501", "IDX10501: the validator has no key with the token's kid.", UnknownKidFix),
        Finding(
            "signature-not-verified",
            "IDX10503",
            "IDX10503: none of the keys that were tried verified a token. It was signed with another key, or changed on its way.",
            NotVerifiedFix
        ),
        Finding(
            "signature-not-verified",
            "IDX10511",
            "IDX10511: the validator has a key with the token's kid, and that key does not verify it.",
            "Look for two keys with one kid, as when each node or each start makes its own, or for a token that was changed or is meant for another API."
        ),
        Finding(
            "signature-not-verified",
            "IDX10517",
            "IDX10517: the token has no kid, and none of the validator's keys verified it.",
            NotVerifiedFix
        ),
        Finding(
            "no-validation-keys",
            "IDX10500",
            "IDX10500: the validator has no keys at all.",
            "Set its Authority or IssuerSigningKey, check that it can fetch the discovery document, and give all Microsoft.IdentityModel packages one version."
        ),
        Finding(
            "signing-key-disposed",
            @"ObjectDisposedException.{0,600}(RSA|ECDsa)(\b|[A-Z][a-z]|BCrypt)",
            "A key was used after it was disposed. Microsoft.IdentityModel caches its signature providers, and one can outlive its key.",
            "Make the key once, keep it for the life of the process, and take it out of its using statement. If it must be short-lived, "
                + "give its SecurityKey a CryptoProviderFactory with CacheSignatureProviders = false."
        ),
    ];
}
