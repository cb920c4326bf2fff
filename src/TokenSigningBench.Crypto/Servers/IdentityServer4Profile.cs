namespace TokenSigningBench.Crypto.Servers;

/// <summary>IdentityServer4, of which the tests run version 3.0. Its tokens and addresses look like Duende's.</summary>
internal sealed class IdentityServer4Profile() : IdentityServerProfile("IdentityServer4", "IdentityServer4")
{
    public static IdentityServer4Profile Instance { get; } = new();

    protected override string RetireInstruction => "Delete the old key's lines. This stays:";
    protected override string RotationSource => "We run this code on IdentityServer4 3.0.";

    /// <summary>
    /// Given credentials, it keeps their <c>kid</c>. Given a certificate, later versions append the algorithm to it.
    /// </summary>
    protected override string CertificateArguments(string algorithm) => "new X509SigningCredentials(certificate)";
}
