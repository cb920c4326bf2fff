using TokenSigningBench.Crypto.Certificates;
using TokenSigningBench.Crypto.Signing;

namespace TokenSigningBench.Audit.Rotation;

/// <summary>A change of key in dated phases, during which no token fails.</summary>
/// <param name="Use"><c>sig</c> or <c>enc</c>.</param>
/// <param name="Certificate">Null for a server that makes its own keys.</param>
/// <param name="Load">The C# that every phase's code needs before it.</param>
public sealed record RotationPlan(
    string Server,
    string Use,
    IReadOnlyList<OldKey> OldKeys,
    KeySpec Key,
    string Algorithm,
    IssuedCertificate? Certificate,
    string? Load,
    IReadOnlyList<RotationPhase> Phases,
    IReadOnlyList<string> Notes
);

public sealed record OldKey(KeySpec Key, string? Kid);

/// <param name="NotBefore">
/// The earliest that is safe, if the phase before was live on every node at its own date.
/// </param>
/// <param name="Check">What should then be true.</param>
public sealed record RotationPhase(
    string Name,
    DateTimeOffset NotBefore,
    string Instruction,
    string? Code,
    string Check
);
