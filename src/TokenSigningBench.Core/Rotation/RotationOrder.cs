using TokenSigningBench.Core.Certificates;
using TokenSigningBench.Core.Inputs;
using TokenSigningBench.Core.Servers;
using TokenSigningBench.Core.Signing;
using TokenSigningBench.Core.Text;

namespace TokenSigningBench.Core.Rotation;

/// <summary>A wish to change a server's signing key, from which the plan follows.</summary>
/// <param name="Old">What holds the keys in use.</param>
/// <param name="CacheTime">The longest that a client or an API keeps the JWKS.</param>
/// <param name="TokenLifetime">That of the longest-lived signed token.</param>
public sealed record RotationOrder(ServerProfile Server, Setup Old, NewCertificate New, TimeSpan CacheTime, TimeSpan TokenLifetime)
{
    private List<FoundKey> OldKeys => [.. Old.Keys.Where(key => key is { Use: FoundKey.ForSigning, Signs: not false })];

    private List<string> OldAlgorithms =>
        [.. OldKeys.SelectMany(key => key.Algorithms.DefaultIfEmpty(SigningAlgorithms.For(key.Spec).Name)).Distinct()];

    /// <summary>The algorithm in use, such as PS256, if the new key suits it.</summary>
    private string Algorithm =>
        OldAlgorithms is [var only] && SigningAlgorithms.Find(only)?.Accepts(New.Key) == true ? only : SigningAlgorithms.For(New.Key).Name;

    private bool ChangesAlgorithm => OldAlgorithms is not [var only] || only != Algorithm;

    /// <summary>Finds every fault that can be found before the key is made.</summary>
    public void Validate()
    {
        if (OldKeys.Count == 0)
            throw new InputException("--from holds no signing key. Give the certificate that signs now, its JWKS, or the server's URL.");

        New.ValidateKey();
        _ = Steps();
        if (Server.MakesOwnKeys)
            return;

        New.Validate();
        if (TimeSpan.FromDays(New.Days) <= CacheTime + TokenLifetime)
            throw new InputException($"With --days {New.Days}, the new certificate would expire before the last phase. Give more days.");
    }

    /// <param name="issued">Null for a server that makes its own keys.</param>
    public RotationPlan Plan(IssuedCertificate? issued, DateTimeOffset now)
    {
        var steps = Steps();
        var newKey = issued is null ? $"the new {New.Key} key" : $"kid '{issued.Thumbprint}'";
        var switchAt = now + CacheTime;
        RotationPhase[] phases =
        [
            new("announce", now, steps.Announce.Instruction, steps.Announce.Code, $"the old key signs, and {newKey} is also published"),
            new("switch", switchAt, steps.Switch.Instruction, steps.Switch.Code, $"{newKey} signs, and the old key is also published"),
            new("retire", switchAt + TokenLifetime, steps.Retire.Instruction, steps.Retire.Code, "only the new key is published"),
        ];
        return new(
            Server.Name,
            [.. OldKeys.Select(key => new OldKey(key.Spec, key.KeyIds.ElementAtOrDefault(0)))],
            New.Key,
            Algorithm,
            issued,
            issued is null ? null : KeySnippets.Credentials(issued, Algorithm, steps.Usings),
            phases,
            [.. Notes(switchAt), steps.Source]
        );
    }

    private KeyRotation Steps() =>
        Server.Rotation(new(New.Key, Algorithm, ChangesAlgorithm))
        ?? throw new InputException($"We do not know how to change the key of {Server.DisplayName}. Give another --server.");

    private IEnumerable<string> Notes(DateTimeOffset switchAt)
    {
        if (ChangesAlgorithm)
            yield return $"The algorithm changes from {Format.List(OldAlgorithms, "or")} to {Algorithm}. Before the switch, check that every client and API accepts it.";
        if (OldKeys.Select(key => key.Certificate?.NotAfter).Max() is { } expiry && expiry < switchAt)
            yield return $"The old certificate ends on {Format.Date(expiry)}, before the switch. A client that checks its dates will refuse tokens until then.";
        if (New.Key == KeySpec.Default)
            yield return KeySpec.WhyDefault;
        yield return "If a phase goes live late, the later dates move with it. If the old key has leaked, go straight to the last phase, which ends its tokens.";
    }
}
