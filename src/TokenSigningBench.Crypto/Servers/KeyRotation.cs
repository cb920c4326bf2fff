using TokenSigningBench.Crypto.Signing;

namespace TokenSigningBench.Crypto.Servers;

/// <summary>What to do on one server in each phase of a change of key.</summary>
/// <param name="Source">How far we have tried it.</param>
public sealed record KeyRotation(RotationStep Announce, RotationStep Switch, RotationStep Retire, string Source)
{
    /// <summary>The namespaces that the code needs.</summary>
    public IReadOnlyList<string> Usings { get; init; } = [];
}

/// <param name="Code">C# that finds the new key in a variable named <c>credentials</c>.</param>
public sealed record RotationStep(string Instruction, string? Code = null);

public sealed record NextKey(KeySpec Key, string Algorithm, bool ChangesAlgorithm);
