using System.Diagnostics;
using TokenSigningBench.Core.Inputs;
using TokenSigningBench.Core.Text;

namespace TokenSigningBench.Core.Diagnosis.Rules;

/// <summary>The cause and the fix of each exception that we know. Its own text may hold a token, so it is never repeated.</summary>
internal sealed class LoggedErrorRule : IRule
{
    public IEnumerable<Finding> Judge(RuleFacts facts) =>
        from logged in facts.Setup.Recorded.SelectMany(recorded => recorded.Errors)
        let explained = Explain(logged.Error)
        let others = logged.Lines > 1 ? $" and {Format.Count(logged.Lines - 1, "other line")}" : ""
        select explained with
        {
            Message = $"{explained.Message} See line {logged.FirstLine}{others} of {logged.Source}.",
        };

    // The IDX codes are those of Microsoft.IdentityModel.Tokens, LogMessages.cs.
    private static Finding Explain(KnownError error) =>
        error switch
        {
            KnownError.UnprotectFailed => new(
                "signing-key-unprotect-failed",
                Severity.Error,
                "The server cannot decrypt a stored signing key: the data protection key ring that encrypted it is lost, or is not shared by every node.",
                "Keep the key ring in lasting, shared storage (AddDataProtection().PersistKeysTo…), with the same SetApplicationName on every node, "
                    + "and restore the old ring if you can. Delete the stored key only if you cannot: the tokens that it signed no longer validate."
            ),
            KnownError.KeyInaccessible => new(
                "private-key-inaccessible",
                Severity.Error,
                "The process cannot read a private key, or cannot write the key file that loading a PFX makes on Windows.",
                "For a certificate in the store, let the server's account read its key (certlm.msc, All Tasks, Manage Private Keys). "
                    + "For a PFX, load it once at start-up with X509KeyStorageFlags.EphemeralKeySet, or turn on Load User Profile in IIS."
            ),
            KnownError.AlgorithmMismatch => new(
                "algorithm-key-mismatch",
                Severity.Error,
                "IDX10634: the algorithm is not supported with that key.",
                "Use RS256 or PS256 with an RSA key, and ES256 with a P-256 key in an ECDsaSecurityKey. If they do match, check the algorithm's spelling."
            ),
            KnownError.KeyTooSmall => new(
                "weak-signing-key",
                Severity.Error,
                "IDX10630: the signing key is smaller than the library allows, which for RSA is 2,048 bits.",
                "Make a new key with tsb certs new. Do not lower the library's minimum."
            ),
            KnownError.NotVerified => new(
                "signature-not-verified",
                Severity.Error,
                "IDX10503: none of the keys that were tried verified a token. It was signed with another key, or changed on its way.",
                "Run tsb diagnose on the token and the issuer's JWKS together. If the key is missing, look for nodes that each make their own key, "
                    + "a key that is made anew at each start, or a validator whose authority is another server."
            ),
            KnownError.UnknownKid => new(
                "unknown-kid",
                Severity.Error,
                "IDX10501: the validator has no key with the token's kid.",
                "If the key was just changed, the validator's copy of the JWKS is old: publish a key before it signs, and until its tokens expire. "
                    + "Otherwise look for nodes that each make their own key, or a validator whose authority is another server."
            ),
            KnownError.KeyDisposed => new(
                "signing-key-disposed",
                Severity.Error,
                "A key was used after it was disposed. Microsoft.IdentityModel caches its signature providers, and one can outlive its key.",
                "Make the key once, keep it for the life of the process, and take it out of its using statement. If it must be short-lived, "
                    + "give its SecurityKey a CryptoProviderFactory with CacheSignatureProviders = false."
            ),
            _ => throw new UnreachableException(),
        };
}
