namespace TokenSigningBench.Crypto.Signing;

/// <summary>ECDSA (RFC 7518, section 3.4). Each algorithm is tied to one NIST curve.</summary>
public sealed class EcdsaAlgorithm(string name, int curveBits) : SigningAlgorithm(name, KeySpec.Ec(curveBits))
{
    public override SigningKey CreateKey(KeySpec spec) => SigningKey.From(KeyGenerator.CreateEcdsa(spec.Bits));
}
