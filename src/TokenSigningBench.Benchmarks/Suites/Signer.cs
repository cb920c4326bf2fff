using Microsoft.IdentityModel.Tokens;
using TokenSigningBench.Benchmarks.Runs;
using TokenSigningBench.Crypto.Certificates;
using TokenSigningBench.Crypto.Signing;

namespace TokenSigningBench.Benchmarks.Suites;

/// <summary>
/// A key, an algorithm, and the plain signing case that they make, which has the same id in every suite.
/// </summary>
/// <param name="Path">The id without its first part.</param>
public sealed record Signer(
    string Path,
    Work Work,
    SigningAlgorithm Algorithm,
    Func<Fixtures, SigningKey> Key,
    BenchCertificate? Certificate = null
)
{
    /// <summary>What most servers run: the control of most suites.</summary>
    public static Signer Usual { get; } = With(SigningAlgorithms.RS256);

    /// <summary>So cheap a signature that whatever surrounds it shows.</summary>
    public static Signer Cheap { get; } = With(SigningAlgorithms.Get("ES256"));

    public Case Sign =>
        Variant(
            $"signing/{Path}",
            Work,
            credentials => Checked(IdToken.Signer(credentials), credentials) with { Varies = Algorithm.TimeVaries }
        );

    /// <summary>With the smallest key that the algorithm allows.</summary>
    public static Signer With(SigningAlgorithm algorithm) =>
        algorithm is RsaAlgorithm
            ? With(algorithm, new BenchCertificate(algorithm.DefaultKey.Bits, 256))
            : With(algorithm, algorithm.DefaultKey);

    public static Signer With(SigningAlgorithm algorithm, BenchCertificate certificate)
    {
        var key = KeySpec.Rsa(certificate.KeyBits);
        var work = WorkOf(algorithm, key) with { CertificateHash = certificate.Hash };
        var path = $"{algorithm.Name}/{key.Name}/cert-sha{certificate.HashBits}";
        return new(path, work, algorithm, fixtures => fixtures.Load(certificate), certificate);
    }

    public static Signer With(SigningAlgorithm algorithm, KeySpec key)
    {
        // Another library is other work, but only ML-DSA's differs between machines.
        var library = algorithm is MLDsaSigningAlgorithm { Library: not null } ? "/bouncy-castle" : "";
        var work = WorkOf(algorithm, key) with { Library = algorithm.Library };
        return new(
            $"{algorithm.Name}/{key.Name}{library}",
            work,
            algorithm,
            fixtures => fixtures.Generate(algorithm, key)
        );
    }

    /// <summary>The user's own key, if there is one.</summary>
    public static IEnumerable<Signer> Users(SuiteOptions options) =>
        options.UserKey is { } key ? [Yours(key.Spec, _ => key)] : [];

    public static Signer Yours(KeySpec spec, Func<Fixtures, SigningKey> key)
    {
        var algorithm = SigningAlgorithms.For(spec);
        var work = WorkOf(algorithm, spec) with { Variant = CaseNames.Yours };
        return new($"{algorithm.Name}/{spec.Name}/{CaseNames.Yours}", work, algorithm, key);
    }

    public static Operation Checked(Func<string> sign, SigningCredentials credentials, string payload = IdToken.Payload)
    {
        var token = sign();
        IdToken.Check(token, credentials, payload);
        return new(sign) { TokenBytes = token.Length };
    }

    /// <summary>Other work with the same key.</summary>
    public Case Variant(string id, Work work, Func<SigningCredentials, Operation> prepare) =>
        new(id, work, fixtures => prepare(Algorithm.Credentials(Key(fixtures)))) { Certificate = Certificate };

    private static Work WorkOf(SigningAlgorithm algorithm, KeySpec key) =>
        new() { Algorithm = algorithm.Name, Key = key };
}
