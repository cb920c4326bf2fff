using TokenSigningBench.Core.Passwords;
using TokenSigningBench.Core.Servers;
using TokenSigningBench.Core.Signing;
using TokenSigningBench.Core.Timing;

namespace TokenSigningBench.Core.Costs;

/// <summary>One hash, signature or decryption, as a server has it.</summary>
/// <param name="Native">Its time with the code that we time.</param>
/// <param name="ServerFactor">How much longer the server's own code takes, where that was studied.</param>
public sealed record OperationCost(string What, UnitCost Native, double? ServerFactor)
{
    public double ServerMs => Native.Ms * (ServerFactor ?? 1);

    public static OperationCost Of(ServerProfile server, HashSetting hash, UnitCost native) =>
        new(PasswordSchemes.Describe(hash), native, server.Speed?.Factor(hash));

    public static OperationCost Of(ServerProfile server, KeySpec key, UnitCost native) =>
        new(key.DisplayName, native, server.Speed?.Factor(key));
}

/// <summary>What requests are made of. One that is null is unknown, or costs the server no CPU.</summary>
public sealed record OperationCosts(
    OperationCost? Hash,
    OperationCost? Sign = null,
    OperationCost? Decrypt = null,
    OperationCost? Secret = null
);
