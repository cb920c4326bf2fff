namespace TokenSigningBench.Crypto.Signing;

/// <summary>
/// RSASSA-PKCS1-v1_5 (RS, RFC 7518 section 3.3) and RSASSA-PSS (PS, section 3.5), with a key of any size.
/// </summary>
public sealed class RsaAlgorithm(string name) : SigningAlgorithm(name, KeySpec.Rsa(KeySpec.MinimumRsaBits))
{
    public override bool Accepts(KeySpec key) => key.Type == KeyTypes.Rsa;

    public override SigningKey CreateKey(KeySpec spec) => SigningKey.From(KeyGenerator.CreateRsa(spec.Bits));
}
