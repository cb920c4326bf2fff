using System.Security.Cryptography.X509Certificates;
using TokenSigningBench.Audit.Inputs;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Crypto.Certificates;
using TokenSigningBench.Crypto.Servers;
using TokenSigningBench.Crypto.Signing;

namespace TokenSigningBench.Audit.Rotation;

/// <summary>
/// A change of the key that encrypts tokens. It is not published, so each node and API has to be given it.
/// </summary>
public sealed record EncryptionRotation(ServerProfile Server, Setup Old, NewCertificate New, TimeSpan TokenLifetime)
    : RotationOrder(Server, Old, New, Rollout, TokenLifetime)
{
    // An allowance for deploying the first phase everywhere. The second phase's instruction gives the real condition.
    private static readonly TimeSpan Rollout = TimeSpan.FromDays(1);

    protected override string Use => FoundKey.ForEncryption;

    protected override string Algorithm => NewCertificate.EncryptionAlgorithm;

    /// <summary>Whether there are keys, and all of them are marked for encryption alone.</summary>
    public static bool IsMeantBy(Setup old) => old.Keys.Count > 0 && old.Keys.All(IsMarked);

    protected override IReadOnlyList<FoundKey> OldKeys() =>
        Old.Keys.Where(Old.Keys.Any(IsMarked) ? IsMarked : MayEncrypt).ToList() is [_, ..] keys
            ? keys
            : throw new InputException(
                "--from holds no encryption key, and a JWKS does not publish one. "
                    + "Give the certificate that encrypts now."
            );

    protected override KeyRotation Steps() =>
        Server.EncryptionRotation
        ?? throw new InputException(
            $"We do not know how to change an encryption key of {Server.DisplayName}. "
                + "Give another --server, or --use sig if it signs with this key."
        );

    // A JWE's header is not encrypted, and names its key (RFC 7516, section 4.1.6).
    protected override (string Announce, string Switch, string Retire) Checks(string newKey) =>
        (
            "the header of a new refresh token still has the old key's kid",
            $"the header of a new refresh token has {newKey}, and an earlier token still works",
            "a refresh token from phase 2 still works"
        );

    protected override IEnumerable<string> Notes(DateTimeOffset switchAt)
    {
        if (OldKeys().Max(key => key.Certificate?.NotAfter) is { } expiry && expiry < switchAt)
        {
            yield return $"The old certificate ends on {Format.Date(expiry)}, before the switch. "
                + "Deploy phase 1 at once: a server whose only encryption certificate has expired does not start.";
        }
    }

    private static bool IsMarked(FoundKey key) => key.Encrypts || key.OnlyEnciphers;

    // A certificate with no key usage allows every use (RFC 5280, section 4.2.1.3).
    private static bool MayEncrypt(FoundKey key) =>
        key is { Spec.Type: KeyTypes.Rsa, Signs: not true }
        && (
            key.Certificate is { } certificate
                ? certificate.Usage?.HasFlag(X509KeyUsageFlags.KeyEncipherment) != false
                : key.HasPrivateKey
        );
}
