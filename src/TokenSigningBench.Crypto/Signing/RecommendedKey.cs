namespace TokenSigningBench.Crypto.Signing;

/// <summary>The one rule for which signing key to use. Every command quotes it.</summary>
public static class RecommendedKey
{
    /// <summary>
    /// NIST SP 800-57 Part 1, revision 5, tables 2 and 4. The draft of IR 8547 disallows all RSA and ECDSA after 2035.
    /// </summary>
    public const string WhyRsa =
        "We recommend RSA-3072 with RS256, because every client takes it and NIST "
        + "accepts its 128-bit strength beyond 2030 (to 2035, by its draft).";

    public const string Why = $"{WhyRsa} If all your clients take ES256, P-256 is as strong and signs far faster.";

    public static KeySpec Spec => KeySpec.Rsa(3072);

    public static string Rotate => $"Rotate to {Spec}: tsb certs rotate --from URL gives the steps. {Why}";
}
