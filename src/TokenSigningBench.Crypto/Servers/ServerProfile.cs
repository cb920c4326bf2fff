using System.Security.Cryptography.X509Certificates;
using System.Text.Json;
using TokenSigningBench.Crypto.Passwords;
using TokenSigningBench.Crypto.Signing;

namespace TokenSigningBench.Crypto.Servers;

/// <summary>
/// All that differs by server, so that nothing else branches on one. The defaults describe a plain .NET server with
/// ASP.NET Core Identity; a profile overrides what is otherwise, and has a line in <see cref="ServerProfiles"/>.
/// </summary>
/// <param name="jwksPath">The end of its default address for its keys, by which a live one is recognised.</param>
public abstract class ServerProfile(string shortName, string jwksPath)
{
    public string ShortName => shortName;
    public string JwksPath => jwksPath;

    /// <summary>The spelling of <c>--server</c> and JSON.</summary>
    public string Name => shortName.ToLowerInvariant();
    public virtual string DisplayName => shortName;

    /// <summary>Its name where only a clue points to it, which another server may leave too.</summary>
    public virtual string NameFromClues => DisplayName;
    public virtual string AuthorizePath => "/connect/authorize";

    /// <summary>Where the issuer ends in an address that is copied from a browser.</summary>
    public virtual IReadOnlyList<string> PathsBelowIssuer => [AuthorizePath];

    /// <summary>One client may be allowed both the code flow and the hybrid flow.</summary>
    public virtual bool LetsClientMixFlows => true;

    /// <summary>
    /// The audience of a client assertion is its token endpoint, as OpenID Connect Core 9 has it, and not its issuer.
    /// </summary>
    public virtual bool WantsAssertionForTokenEndpoint => false;

    /// <summary>How to see inside it, where attaching to its process cannot.</summary>
    public virtual string? TracingAdvice => null;

    /// <summary>How to put each request's time in its own access log.</summary>
    public virtual string? AccessLogAdvice => null;

    /// <summary>The namespaces by which its code is recognised in a stack.</summary>
    public virtual IReadOnlyList<string> Namespaces => [];

    /// <summary>How to make it read its clients and scopes less often.</summary>
    public virtual string? StoreCachingAdvice => null;

    /// <summary>What sets the size of its pool of database connections.</summary>
    public virtual string? PoolSizeSetting => null;

    /// <summary>How to hand it a key once.</summary>
    public virtual string? KeyOnceAdvice => null;

    /// <summary>How to make it sign less often.</summary>
    public virtual string? FewerSignaturesAdvice => null;
    public virtual bool IsDotNet => true;
    public virtual bool TakesEncryptionKey => true;
    public virtual HashSetting DefaultHash => ServerDefaults.AspNetCoreIdentity;

    /// <summary>Null if its client secrets are not hashed slowly.</summary>
    public virtual HashSetting? ClientSecretHash => null;

    /// <summary>Null if it runs the same native code that we time.</summary>
    public virtual SpeedStudy? Speed => null;
    public virtual Overheads Overheads => Overheads.Reference;

    /// <summary>With JWT access tokens: one signature for each token in a reply.</summary>
    public virtual IReadOnlyList<KeyOperations> Operations(string flow, bool issuesRefreshToken)
    {
        var parts = flow.Split(' ');
        return flow switch
        {
            Scenarios.Refresh or Flows.Password => [new(KeyOperations.Token, 2)],
            Scenarios.ClientCredentials => [new(KeyOperations.Token, 1)],
            Scenarios.Introspect or Scenarios.UserInfo => [new(flow, 0)],
            _ when parts.Contains(Flows.Code) =>
            [
                new(KeyOperations.Authorize, parts.Length - 1),
                new(KeyOperations.Token, 2),
            ],
            _ => [new(KeyOperations.Authorize, parts.Length)],
        };
    }

    /// <summary>The <c>kid</c> under which it publishes a certificate's key.</summary>
    public virtual string KeyId(X509Certificate2 certificate, KeySpec key, string algorithm) => certificate.Thumbprint;

    /// <summary>Why a token with these claims is taken to be its own; null if it is not.</summary>
    public virtual string? Recognise(JsonElement claims) => null;

    /// <summary>
    /// C# that hands it a new key, which is in a variable named <c>certificate</c> or <c>credentials</c>.
    /// </summary>
    public virtual string? KeySnippet(KeyForm form, string algorithm) => null;

    /// <summary>Where it serves its metrics, if not beside its endpoints.</summary>
    public virtual int? MetricsPort => null;

    /// <summary>It generates its keys itself, so a certificate of ours is no use to it.</summary>
    public virtual bool MakesOwnKeys => false;

    /// <summary>How to change its signing key so that no token fails; null if we do not know.</summary>
    public virtual KeyRotation? Rotation(NextKey next) => null;

    /// <summary>The same for the key that encrypts its tokens.</summary>
    public virtual KeyRotation? EncryptionRotation => null;

    /// <summary>Its own configuration for a hash setting, where that is not the application's code.</summary>
    public virtual string? HashSnippet(HashSetting setting) => null;

    /// <summary>The most memory that it may use unless it is told otherwise, if it has such a limit.</summary>
    public virtual double? DefaultHeapBytes => null;

    /// <summary>What checks its passwords, unless the application has a hasher of its own.</summary>
    public virtual string HasherName => "ASP.NET Core Identity";

    /// <summary>The schemes that its hasher writes and that we can calibrate for it, the best first.</summary>
    public virtual IReadOnlyList<PasswordScheme> HashSchemes => [Pbkdf2Scheme.Sha512];

    /// <summary>What becomes of stored hashes when the setting changes (PasswordHasher.cs, UserManager.cs).</summary>
    /// <param name="isBuiltIn">They are its own hasher's.</param>
    public virtual string Rehashing(bool isBuiltIn) =>
        isBuiltIn
            ? "Existing hashes keep working. Identity replaces a weaker one at its user's next login, "
                + "which costs both hashes and can sign that user out elsewhere. It never replaces a costlier one."
            : "Nothing replaces existing hashes by itself: your code must still check them, "
                + "and store a new one at each user's next login.";
}

public enum KeyForm
{
    SigningCertificate,
    SigningCredentials,
    EncryptionCertificate,
}
