using TokenSigningBench.Audit.Inputs;
using TokenSigningBench.Crypto.Certificates;
using TokenSigningBench.Crypto.Servers;

namespace TokenSigningBench.Audit.Rotation;

/// <summary>A wish to change one of a server's keys, from which the plan follows.</summary>
/// <param name="Old">What holds the keys in use.</param>
/// <param name="Notice">How long it takes until everything that reads tokens has the new key.</param>
/// <param name="TokenLifetime">That of the longest-lived token.</param>
public abstract record RotationOrder(
    ServerProfile Server,
    Setup Old,
    NewCertificate New,
    TimeSpan Notice,
    TimeSpan TokenLifetime
)
{
    protected abstract string Use { get; }

    protected abstract string Algorithm { get; }

    /// <exception cref="InputException">There is none of this use.</exception>
    protected abstract IReadOnlyList<FoundKey> OldKeys();

    /// <exception cref="InputException">We do not know them for this server.</exception>
    protected abstract KeyRotation Steps();

    protected abstract (string Announce, string Switch, string Retire) Checks(string newKey);

    protected abstract IEnumerable<string> Notes(DateTimeOffset switchAt);

    /// <summary>Finds every fault that can be found before the key is made.</summary>
    public void Validate()
    {
        _ = OldKeys();
        New.ValidateKey();
        _ = Steps();
        if (Server.MakesOwnKeys)
            return;

        // --from may be a URL or a copy, so it cannot show that a file is not in use.
        if (New.ExistingFile is { } existing)
        {
            throw new InputException(
                $"{existing} exists and may be a key in use, so a rotation never replaces it. "
                    + "Choose another --name or --out."
            );
        }

        New.Validate();
        if (TimeSpan.FromDays(New.Days) <= Notice + TokenLifetime)
        {
            throw new InputException(
                $"With --days {New.Days}, the new certificate would expire before the last phase. Give more days."
            );
        }
    }

    /// <param name="issued">Null for a server that makes its own keys.</param>
    public RotationPlan Plan(IssuedCertificate? issued, DateTimeOffset now)
    {
        var steps = Steps();
        var checks = Checks(issued is null ? $"the new {New.Key} key" : $"kid '{issued.Thumbprint}'");
        var switchAt = now + Notice;
        RotationPhase[] phases =
        [
            new("announce", now, steps.Announce.Instruction, steps.Announce.Code, checks.Announce),
            new("switch", switchAt, steps.Switch.Instruction, steps.Switch.Code, checks.Switch),
            new("retire", switchAt + TokenLifetime, steps.Retire.Instruction, steps.Retire.Code, checks.Retire),
        ];
        return new(
            Server.Name,
            Use,
            [.. OldKeys().Select(key => new OldKey(key.Spec, key.KeyIds.ElementAtOrDefault(0)))],
            New.Key,
            Algorithm,
            issued,
            issued is null ? null : KeySnippets.Credentials(issued, Algorithm, steps.Usings),
            phases,
            [
                .. Notes(switchAt),
                "If a phase goes live late, the later dates move with it. "
                    + "If the old key has leaked, go straight to the last phase, which ends its tokens.",
                steps.Source,
            ]
        );
    }
}
