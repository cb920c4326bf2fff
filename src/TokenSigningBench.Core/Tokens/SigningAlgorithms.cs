namespace TokenSigningBench.Core.Tokens;

/// <summary>The catalogue of signing algorithms.</summary>
public static class SigningAlgorithms
{
    public static SigningAlgorithm RS256 { get; } = new RsaAlgorithm("RS256");

    public static IReadOnlyList<SigningAlgorithm> All { get; } =
    [
        RS256,
        new RsaAlgorithm("RS384"),
        new RsaAlgorithm("RS512"),
        new RsaAlgorithm("PS256"),
        new RsaAlgorithm("PS384"),
        new RsaAlgorithm("PS512"),
        new EcdsaAlgorithm("ES256", 256),
        new EcdsaAlgorithm("ES384", 384),
        new EcdsaAlgorithm("ES512", 521),
    ];

    public static SigningAlgorithm? Find(string? name) =>
        All.FirstOrDefault(algorithm => algorithm.Name.Equals(name, StringComparison.OrdinalIgnoreCase));

    public static SigningAlgorithm Get(string name) =>
        Find(name) ?? throw Names.Unknown("signing algorithm", name, All.Select(algorithm => algorithm.Name));
}
