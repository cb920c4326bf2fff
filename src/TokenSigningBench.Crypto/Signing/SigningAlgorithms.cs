using TokenSigningBench.Common.Text;

namespace TokenSigningBench.Crypto.Signing;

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
        new HmacAlgorithm(256),
        new HmacAlgorithm(384),
        new HmacAlgorithm(512),
        new Ed25519Algorithm(),
        new MLDsaSigningAlgorithm(44, publicKeyBytes: 1312, strengthBits: 128),
        new MLDsaSigningAlgorithm(65, publicKeyBytes: 1952, strengthBits: 192),
        new MLDsaSigningAlgorithm(87, publicKeyBytes: 2592, strengthBits: 256),
    ];

    /// <summary>The algorithm that a server would use with the key.</summary>
    public static SigningAlgorithm For(KeySpec key) =>
        All.FirstOrDefault(algorithm => algorithm.Accepts(key))
        ?? throw new InputException($"No JWS algorithm signs with {key}. Use RSA, P-256, P-384 or P-521.");

    /// <summary>Reads a key as the command line spells it: <c>rsa-3072</c>, <c>ec-p256</c>.</summary>
    public static KeySpec ParseKey(string name)
    {
        if (name.StartsWith("rsa-", StringComparison.OrdinalIgnoreCase))
            return KeySpec.Rsa(Quantity.Count("The RSA size", name[4..], 512, KeySpec.MaximumRsaBits));

        var keys = StandInKeys.Sizes.Select(KeySpec.Rsa).Union(All.Select(algorithm => algorithm.DefaultKey));
        var known = keys.ToDictionary(key => key.Name);
        return known[Names.Choose("key", name, [.. known.Keys])];
    }

    public static SigningAlgorithm? Find(string? name) =>
        All.FirstOrDefault(algorithm => algorithm.Name.Equals(name, StringComparison.OrdinalIgnoreCase));

    public static SigningAlgorithm Get(string name) =>
        Find(name) ?? throw Names.Unknown("signing algorithm", name, All.Select(algorithm => algorithm.Name));
}
