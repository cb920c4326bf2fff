namespace TokenSigningBench.Crypto.Signing;

/// <summary>A kind and size of key: all that decides what signing with it costs.</summary>
/// <param name="Name">The spelling in ids and on the command line, such as <c>rsa-2048</c>.</param>
/// <param name="Type">The JWK key type (<c>kty</c>).</param>
/// <param name="StrengthBits">Security strength against a classical attacker.</param>
public sealed record KeySpec(string Name, string DisplayName, string Type, int Bits, int StrengthBits)
{
    /// <summary>RFC 7518, section 3.3.</summary>
    public const int MinimumRsaBits = 2048;

    /// <summary>The largest that cloud key vaults offer, and the largest that any common policy asks for.</summary>
    public const int LargestUsualRsaBits = 4096;

    public const string EmptySignatureWarning =
        "With an RSA key above 4096 bits, IdentityModel 8.23's JsonWebTokenHandler, "
        + "which Duende and OpenIddict use, leaves an RS256, RS384, PS256 or PS384 signature empty.";

    public const int MaximumRsaBits = 16384;

    /// <summary>Recognised, but not timed: libsodium lacks it.</summary>
    public static KeySpec Ed448 { get; } = new("ed448", "Ed448", KeyTypes.Okp, 448, 224);

    public static KeySpec Rsa(int bits) => new($"rsa-{bits}", $"RSA-{bits}", KeyTypes.Rsa, bits, RsaStrength(bits));

    public static KeySpec Ec(int bits) => new($"ec-p{bits}", $"P-{bits}", KeyTypes.Ec, bits, Math.Min(bits / 2, 256));

    public static KeySpec Symmetric(int bits) =>
        new($"oct-{bits}", $"{bits}-bit secret", KeyTypes.Symmetric, bits, Math.Min(bits, 256));

    public override string ToString() => DisplayName;

    // NIST SP 800-56B rev. 2, appendix D, as OpenSSL's RSA_security_bits applies it:
    // the number field sieve's cost, to the nearest 8 bits, with SP 800-57's steps as fixed points.
    private static int RsaStrength(int bits)
    {
        var x = Math.Max(bits, 8) * Math.Log(2);
        var estimate = ((1.923 * Math.Cbrt(x * Math.Log(x) * Math.Log(x))) - 4.69) / Math.Log(2);
        var ceiling = bits switch
        {
            <= 3072 => 128,
            <= 7680 => 192,
            <= 15360 => 256,
            _ => int.MaxValue,
        };
        return Math.Min(((int)estimate + 4) & ~7, ceiling);
    }
}
