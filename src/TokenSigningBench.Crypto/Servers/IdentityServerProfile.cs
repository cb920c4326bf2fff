namespace TokenSigningBench.Crypto.Servers;

/// <summary>What IdentityServer4 and its successor, Duende, have in common.</summary>
public abstract class IdentityServerProfile(string shortName, string rootNamespace)
    : ServerProfile(shortName, "/.well-known/openid-configuration/jwks")
{
    public override bool TakesEncryptionKey => false;
    public override bool LetsClientMixFlows => false;
    public override bool WantsAssertionForTokenEndpoint => true;
    public override IReadOnlyList<string> Namespaces => [rootNamespace];
    public override string StoreCachingAdvice =>
        "IdentityServer asks for the client and its scopes several times in one login: "
        + "cache them with AddInMemoryCaching().AddClientStoreCache<YourStore>(), "
        + "or AddConfigurationStoreCache() for its EF Core stores.";
    public override string KeyOnceAdvice =>
        "Give it to AddSigningCredential, or keep it in a singleton ISigningCredentialStore.";
    public override string FewerSignaturesAdvice =>
        "A client with AccessTokenType.Reference needs only its id_token signed.";

    /// <summary>Its password grant returns no id_token.</summary>
    public override IReadOnlyList<KeyOperations> Operations(string flow, bool issuesRefreshToken) =>
        flow == Flows.Password ? [new(KeyOperations.Token, 1)] : base.Operations(flow, issuesRefreshToken);

    protected abstract string RetireInstruction { get; }
    protected abstract string RotationSource { get; }

    /// <summary>How AddSigningCredential is given a certificate.</summary>
    protected abstract string CertificateArguments(string algorithm);

    /// <summary>The application has called AddIdentityServer already, and a second call throws.</summary>
    public override string? KeySnippet(KeyForm form, string algorithm)
    {
        var key = form == KeyForm.SigningCertificate ? CertificateArguments(algorithm) : "credentials";
        return $"services.AddIdentityServerBuilder().AddSigningCredential({key});";
    }

    /// <summary>
    /// Of two signing credentials, version 3.0 uses the last and later versions the first, so the switch removes the
    /// old one. Its key stays published under the same <c>kid</c>, as AddSigningCredential registered it for validation
    /// too.
    /// </summary>
    public override KeyRotation Rotation(NextKey next) =>
        new(
            Announce: new(
                "Keep the lines that load the old key. Below them, add the lines that load the new one, and:",
                """
                services.AddIdentityServerBuilder()
                    .AddValidationKey(new SecurityKeyInfo { Key = credentials.Key, SigningAlgorithm = credentials.Algorithm });
                """
            ),
            Switch: new(
                "Keep the old key's lines, which now only publish it. Replace phase 1's call with:",
                """
                services.RemoveAll<ISigningCredentialStore>();
                services.AddIdentityServerBuilder().AddSigningCredential(credentials);
                """
            ),
            Retire: new(RetireInstruction, "services.AddIdentityServerBuilder().AddSigningCredential(credentials);"),
            RotationSource
        )
        {
            Usings =
            [
                $"{rootNamespace}.Models",
                $"{rootNamespace}.Stores",
                "Microsoft.Extensions.DependencyInjection.Extensions",
            ],
        };
}
