namespace TokenSigningBench.Crypto.Signing;

/// <summary>JWK key types: RFC 7518, RFC 8037 (OKP) and RFC 9964 (AKP).</summary>
public static class KeyTypes
{
    public const string Rsa = "RSA";
    public const string Ec = "EC";
    public const string Okp = "OKP";
    public const string Akp = "AKP";
    public const string Symmetric = "oct";
}
