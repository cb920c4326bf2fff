using TokenSigningBench.Benchmarks.Runs;
using TokenSigningBench.Common.Documents;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Crypto.Passwords;
using TokenSigningBench.Crypto.Signing;

namespace TokenSigningBench.Benchmarks.Reports.Sections;

/// <summary>What each certificate and hash costs, and which certificate to choose.</summary>
internal static class DefaultSection
{
    public static Section Build(IReadOnlyList<Measurement> measurements, Machine machine)
    {
        // RS256, then RS512, then the rest, each from its smallest key. The user's own key comes last.
        var signing = measurements
            .Where(m => m.Work.Key is not null)
            .OrderBy(m =>
                (
                    m.Work.Variant is not null,
                    m.Work.Algorithm != "RS256",
                    m.Work.Algorithm != "RS512",
                    m.Key.Type != KeyTypes.Rsa,
                    m.Key.Bits
                )
            )
            .ToList();
        var hashing = measurements.Where(m => m.Work.Hash is not null).ToList();
        var rs256 = signing
            .Where(m => m.Work is { Algorithm: "RS256", CertificateHash: not "SHA512", Variant: null })
            .OrderBy(m => m.Key.Bits)
            .ToList();
        var baseline = rs256.FirstOrDefault(m => m.Key.Bits == KeySpec.MinimumRsaBits);
        var identity = hashing.FirstOrDefault(m => m.Work.Hash == ServerDefaults.AspNetCoreIdentity);

        var es256 = signing.Find(m => m.Work is { Algorithm: "ES256", Variant: null });
        List<Measurement> keys = es256 is null ? rs256 : [es256, .. rs256];
        Column<Measurement> certificate = new(
            "Certificate",
            m => m.Work.Variant ?? m.Work.CertificateHash ?? "bare key"
        );
        Column<Measurement>[] signingColumns =
        [
            Columns.Algorithm,
            Columns.Key,
            certificate,
            .. Columns.Timing(_ => baseline),
            Columns.Strength,
        ];
        Column<Measurement>[] hashingColumns =
        [
            Columns.Hash,
            .. Columns.Timing(_ => identity),
            Columns.MeetsOwasp,
            Columns.Note,
        ];
        Block[] blocks =
        [
            .. Section.Tabulate("Signing one id_token", signing, signingColumns),
            .. Charts.KeySizes(keys),
            .. Section.Tabulate("Checking one password", hashing, hashingColumns),
            .. Charts.LoginByPart(identity, keys),
        ];

        IEnumerable<Contrast> AgainstRs256(IEnumerable<Measurement> changed) =>
            Contrasts.Pair(changed, m => rs256.Find(control => control.Key == m.Key), m => $"at {m.Key}");
        var sha512Certificates = signing.Where(m => m.Work is { Algorithm: "RS256", CertificateHash: "SHA512" });
        return new(
            blocks,
            [
                .. Choice(rs256, baseline, es256),
                .. KeySizes(rs256, baseline),
                .. rs256.Exists(m => m.Key.Bits is 3072 or 4096) && machine.Library.Advice is { } advice
                    ? [advice]
                    : Array.Empty<string>(),
                .. signing.Where(m => m.Work.Variant == CaseNames.Yours).Select(m => YourKey(m, baseline)),
                .. Contrasts.Effect("A SHA512 certificate in place of SHA256", AgainstRs256(sha512Certificates)),
                .. Contrasts.Effect(
                    "RS512 in place of RS256",
                    AgainstRs256(signing.Where(m => m.Work.Algorithm == "RS512"))
                ),
                .. PasswordCheck(identity ?? hashing.FirstOrDefault(), rs256),
            ]
        );
    }

    private static string YourKey(Measurement yours, Measurement? baseline)
    {
        var comparison = baseline is null ? "" : $": {Contrasts.Against(yours, baseline, $"{baseline.Key}")}";
        return $"Your {yours.Key} key signs a token in {Figures.Time(yours)}{comparison}.";
    }

    private static IEnumerable<string> KeySizes(List<Measurement> rs256, Measurement? baseline)
    {
        if (baseline is null || rs256.Count < 2)
            yield break;

        static string Cost(Ratio ratio) =>
            ratio.IsMeasurable ? $"costs {Figures.Times(ratio)}" : Contrasts.NoDifference(ratio);
        var others = rs256.Where(m => m != baseline).Select(m => $"{m.Key} {Cost(Ratio.Of(m, baseline))}");
        yield return $"{baseline.Key} signs a token in {Figures.Time(baseline)}. Against it, {Format.List(others)}.";
    }

    private static IEnumerable<string> PasswordCheck(Measurement? hash, List<Measurement> rs256)
    {
        if (hash is null || rs256.Count == 0)
            yield break;

        static string Count(Ratio ratio) => Format.PlusMinus(ratio.Value, ratio.Error);
        Measurement[] extremes = [rs256[0], rs256[^1]];
        var equals = extremes
            .Distinct()
            .Select(signature => $"{Count(Ratio.Of(hash, signature))} {signature.Key} signatures");
        var whose =
            hash.Hash == ServerDefaults.AspNetCoreIdentity
                ? "ASP.NET Core Identity's default"
                : PasswordSchemes.Describe(hash.Hash);
        yield return $"One password check ({whose}) takes {Figures.Time(hash)}, "
            + $"as long as {Format.List(equals, "or")}.";
    }

    private static IEnumerable<string> Choice(List<Measurement> rs256, Measurement? baseline, Measurement? es256)
    {
        if (baseline is null || rs256.Count < 2)
            yield break;

        var recommended = rs256.Find(m => m.Key == RecommendedKey.Spec);
        yield return recommended is not null
        && es256 is not null
        && Ratio.Of(recommended, es256) is { IsMeasurable: true, Value: > 1 } gain
            ? $"{RecommendedKey.Why} Here it signs {Figures.Times(gain)} as fast."
            : RecommendedKey.WhyRsa;
    }
}
