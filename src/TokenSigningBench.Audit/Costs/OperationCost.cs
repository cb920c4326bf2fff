using TokenSigningBench.Crypto.Passwords;
using TokenSigningBench.Crypto.Servers;
using TokenSigningBench.Crypto.Signing;
using TokenSigningBench.Crypto.Timing;

namespace TokenSigningBench.Audit.Costs;

/// <summary>One hash, signature or decryption, as a server has it.</summary>
/// <param name="Native">Its time with the code that we time.</param>
/// <param name="ServerFactor">
/// How much longer the server's own code takes. Null if it runs the code that we time.
/// </param>
public sealed record OperationCost(string What, UnitCost Native, double? ServerFactor)
{
    public double ServerMs => Native.Ms * (ServerFactor ?? 1);

    /// <summary>The server's speed with it was not studied, in whole or in part.</summary>
    public bool IsGuess { get; init; }

    /// <summary>How much slower still it is after some of the server's starts.</summary>
    public double SlowStartFactor { get; init; } = 1;

    public KeySpec? Key { get; init; }

    public static OperationCost Of(ServerProfile server, HashSetting hash, UnitCost native) =>
        Of(server, PasswordSchemes.Describe(hash), native, server.Speed?.Factor(hash)) with
        {
            SlowStartFactor = server.Speed?.SlowStartFactors.GetValueOrDefault(hash.Scheme, 1) ?? 1,
        };

    public static OperationCost Of(ServerProfile server, KeySpec key, UnitCost native) =>
        Of(server, key.DisplayName, native, server.Speed?.Factor(key)) with
        {
            Key = key,
        };

    // A server with its own cryptography is never taken to have the speed of ours.
    private static OperationCost Of(ServerProfile server, string what, UnitCost native, double? studied) =>
        server.Speed is null
            ? new(what, native, null)
            : new(what, native, studied ?? SpeedStudy.PlausibleFactor) { IsGuess = studied is null };
}

/// <summary>What requests are made of. One that is null is unknown, or costs the server no CPU.</summary>
public sealed record OperationCosts(
    OperationCost? Hash,
    OperationCost? Sign = null,
    OperationCost? Decrypt = null,
    OperationCost? Secret = null
);
