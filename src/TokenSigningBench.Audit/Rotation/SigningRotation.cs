using TokenSigningBench.Audit.Inputs;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Crypto.Certificates;
using TokenSigningBench.Crypto.Servers;
using TokenSigningBench.Crypto.Signing;

namespace TokenSigningBench.Audit.Rotation;

/// <summary>A change of signing key. Clients learn the new one from the JWKS.</summary>
/// <param name="Notice">The longest that a client or an API keeps the JWKS.</param>
public sealed record SigningRotation(
    ServerProfile Server,
    Setup Old,
    NewCertificate New,
    TimeSpan Notice,
    TimeSpan TokenLifetime
) : RotationOrder(Server, Old, New, Notice, TokenLifetime)
{
    protected override string Use => FoundKey.ForSigning;

    /// <summary>The algorithm in use, such as PS256, if the new key suits it.</summary>
    protected override string Algorithm =>
        OldAlgorithms is [var only] && SigningAlgorithms.Find(only)?.Accepts(New.Key) == true
            ? only
            : SigningAlgorithms.For(New.Key).Name;

    private List<string> OldAlgorithms =>
        [
            .. OldKeys()
                .SelectMany(key => key.Algorithms.DefaultIfEmpty(SigningAlgorithms.For(key.Spec).Name))
                .Distinct(),
        ];

    private bool ChangesAlgorithm => OldAlgorithms is not [var only] || only != Algorithm;

    protected override IReadOnlyList<FoundKey> OldKeys() =>
        Old.Keys.Where(key => key is { Use: FoundKey.ForSigning, Signs: not false }).ToList() is [_, ..] keys
            ? keys
            : throw new InputException(
                "--from holds no signing key. Give the certificate that signs now, its JWKS, or the server's URL."
            );

    protected override KeyRotation Steps() =>
        Server.Rotation(new(New.Key, Algorithm, ChangesAlgorithm))
        ?? throw new InputException(
            $"We do not know how to change the key of {Server.DisplayName}. Give another --server."
        );

    protected override (string Announce, string Switch, string Retire) Checks(string newKey) =>
        (
            $"the old key signs, and {newKey} is also published",
            $"{newKey} signs, and the old key is also published",
            "only the new key is published"
        );

    protected override IEnumerable<string> Notes(DateTimeOffset switchAt)
    {
        if (ChangesAlgorithm)
        {
            yield return $"The algorithm changes from {Format.List(OldAlgorithms, "or")} to {Algorithm}. "
                + "Before the switch, check that every client and API accepts it.";
        }
        if (OldKeys().Max(key => key.Certificate?.NotAfter) is { } expiry && expiry < switchAt)
        {
            yield return $"The old certificate ends on {Format.Date(expiry)}, before the switch. "
                + "A client that checks its dates will refuse tokens until then.";
        }
        if (New.Key == RecommendedKey.Spec)
            yield return RecommendedKey.Why;
    }
}
