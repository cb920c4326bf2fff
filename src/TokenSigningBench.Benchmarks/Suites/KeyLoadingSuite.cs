using System.Security.Cryptography;
using System.Security.Cryptography.X509Certificates;
using TokenSigningBench.Benchmarks.Runs;
using TokenSigningBench.Crypto.Certificates;
using TokenSigningBench.Crypto.Signing;

namespace TokenSigningBench.Benchmarks.Suites;

public static class KeyLoadingSuite
{
    public static Suite Suite { get; } =
        new(
            SuiteNames.KeyLoading,
            "A key that is kept, against one loaded for every token",
            Cases,
            nameof(SuiteOptions.KeySizes)
        );

    // Two sizes show which part of the cost is fixed.
    private static IEnumerable<Case> Cases(SuiteOptions options) =>
        (options.KeySizes ?? [2048, 4096]).SelectMany(CasesOfSize);

    private static Case[] CasesOfSize(int bits)
    {
        var certificate = new BenchCertificate(bits, 256);
        var signer = Signer.With(SigningAlgorithms.RS256, certificate);
        Case Variant(string id, string name, Func<Fixtures, BenchCertificate, Func<string>> prepare)
        {
            Operation Checked(Fixtures fixtures) =>
                Signer.Checked(prepare(fixtures, certificate), signer.Algorithm.Credentials(signer.Key(fixtures)));
            var work = signer.Work with { Variant = name };
            return new($"{Suite.Name}/{id}/{KeySpec.Rsa(bits).Name}", work, Checked) { Certificate = certificate };
        }

        return
        [
            signer.Sign,
            Variant("cache-off", "Provider cache off", WithoutCache),
            Variant("import-per-token", "Key imported per token", ImportEachTime),
            Variant("pfx-per-token", "PFX loaded per token", LoadPfxEachTime),
        ];
    }

    private static Func<string> WithoutCache(Fixtures fixtures, BenchCertificate certificate)
    {
        SigningKey Load() => SigningKey.From(fixtures.Certificates.Load(certificate), cacheProviders: false);
        return IdToken.Signer(SigningAlgorithms.RS256.Credentials(fixtures.Keep((certificate, "uncached"), Load)));
    }

    private static Func<string> LoadPfxEachTime(Fixtures fixtures, BenchCertificate certificate)
    {
        var pfx = File.ReadAllBytes(fixtures.Certificates.PathOf(certificate));
        SigningKey Load() => SigningKey.FromPfx(pfx, BenchCertificate.Password, cacheProviders: false);
        return IdToken.ReloadingSigner(SigningAlgorithms.RS256, Load);
    }

    private static Func<string> ImportEachTime(Fixtures fixtures, BenchCertificate certificate)
    {
        using var loaded = fixtures.Certificates.Load(certificate);
        using var original = loaded.GetRSAPrivateKey()!; // The folder keeps only certificates with an RSA key.
        var pkcs8 = original.ExportPkcs8PrivateKey();
        SigningKey Import()
        {
            var rsa = RSA.Create();
            rsa.ImportPkcs8PrivateKey(pkcs8, out _);
            return SigningKey.From(rsa, cacheProviders: false);
        }

        return IdToken.ReloadingSigner(SigningAlgorithms.RS256, Import);
    }
}
