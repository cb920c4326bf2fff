using System.Security.Cryptography;
using System.Security.Cryptography.X509Certificates;
using TokenSigningBench.Core.Certificates;
using TokenSigningBench.Core.Runs;
using TokenSigningBench.Core.Signing;

namespace TokenSigningBench.Benchmarks.Suites;

public static class KeyLoadingSuite
{
    public static Suite Suite { get; } =
        new(SuiteNames.KeyLoading, "A key that is kept, against one loaded for every token", Cases, nameof(SuiteOptions.KeySizes));

    // Two sizes show which part of the cost is fixed.
    private static IEnumerable<Case> Cases(SuiteOptions options) =>
        (options.KeySizes ?? [2048, 4096]).SelectMany(bits =>
        {
            var certificate = new BenchCertificate(bits, 256);
            var signer = Signer.With(SigningAlgorithms.RS256, certificate);
            Case Variant(string id, string name, Func<Fixtures, Func<string>> prepare) =>
                new(
                    $"{Suite.Name}/{id}/{signer.Work.Key!.Name}",
                    signer.Work with
                    {
                        Variant = name,
                    },
                    fixtures => Signer.Checked(prepare(fixtures), signer.Algorithm.Credentials(signer.Key(fixtures)))
                )
                {
                    Certificate = certificate,
                };

            return new[]
            {
                signer.Sign,
                Variant(
                    "cache-off",
                    "Provider cache off",
                    fixtures =>
                        IdToken.Signer(
                            signer.Algorithm.Credentials(
                                fixtures.Keep(
                                    (certificate, "uncached"),
                                    () => SigningKey.From(fixtures.Certificates.Load(certificate), cacheProviders: false)
                                )
                            )
                        )
                ),
                Variant("import-per-token", "Key imported per token", fixtures => ImportEachTime(fixtures.Certificates, certificate)),
                Variant(
                    "pfx-per-token",
                    "PFX loaded per token",
                    fixtures =>
                    {
                        var pfx = File.ReadAllBytes(fixtures.Certificates.PathOf(certificate));
                        return IdToken.ReloadingSigner(
                            signer.Algorithm,
                            () => SigningKey.FromPfx(pfx, BenchCertificate.Password, cacheProviders: false)
                        );
                    }
                ),
            };
        });

    private static Func<string> ImportEachTime(CertificateFolder folder, BenchCertificate certificate)
    {
        using var loaded = folder.Load(certificate);
        using var original = loaded.GetRSAPrivateKey()!;
        var pkcs8 = original.ExportPkcs8PrivateKey();
        return IdToken.ReloadingSigner(
            SigningAlgorithms.RS256,
            () =>
            {
                var rsa = RSA.Create();
                rsa.ImportPkcs8PrivateKey(pkcs8, out _);
                return SigningKey.From(rsa, cacheProviders: false);
            }
        );
    }
}
