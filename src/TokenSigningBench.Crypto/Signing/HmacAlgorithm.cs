using System.Security.Cryptography;
using Microsoft.IdentityModel.Tokens;

namespace TokenSigningBench.Crypto.Signing;

/// <summary>
/// HMAC (RFC 7518, section 3.2), with a key at least as long as the hash. Whoever can verify can also forge.
/// </summary>
public sealed class HmacAlgorithm(int hashBits) : SigningAlgorithm($"HS{hashBits}", KeySpec.Symmetric(hashBits))
{
    public override bool Accepts(KeySpec key) => key.Type == KeyTypes.Symmetric && key.Bits >= hashBits;

    public override SigningKey CreateKey(KeySpec spec) =>
        new(spec, new SymmetricSecurityKey(RandomNumberGenerator.GetBytes(spec.Bits / 8)), null);
}
