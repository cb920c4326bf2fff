namespace TokenSigningBench.Crypto.Passwords;

/// <summary>
/// A password that is stored as it is, as under Spring's <c>{noop}</c>. It is a scheme so that it is counted like the
/// rest.
/// </summary>
public sealed class PlainTextScheme() : CostlessScheme("plaintext", "Plain text", derivedBytes: 0)
{
    public static PlainTextScheme Instance { get; } = new();

    public override IReadOnlyList<HashImplementation> Implementations { get; } =
    [
        new("framework", ".NET", (_, password, _) => [.. password]) { StartsOptimised = true },
        new("bouncy-castle", "Bouncy Castle", (_, password, _) => Org.BouncyCastle.Utilities.Arrays.Clone(password)),
    ];

    public override KnownAnswer KnownAnswer => new("ASCII", Only, SampleCredentials.Bytes("abc"), [], "616263");

    public override string DescribeCost(HashSetting setting) => "not hashed";
}
