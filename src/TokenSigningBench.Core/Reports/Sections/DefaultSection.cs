using TokenSigningBench.Core.Passwords;
using TokenSigningBench.Core.Runs;
using TokenSigningBench.Core.Signing;
using TokenSigningBench.Core.Text;

namespace TokenSigningBench.Core.Reports.Sections;

/// <summary>What each certificate and hash costs, and which certificate to choose.</summary>
public static class DefaultSection
{
    public static Section Build(IReadOnlyList<Measurement> measurements)
    {
        var signing = measurements.Where(m => m.Work.Key is not null).ToList();
        var hashing = measurements.Where(m => m.Work.Hash is not null).ToList();
        var rs256 = signing
            .Where(m => m.Work is { Algorithm: "RS256", CertificateHash: not "SHA512", Variant: null })
            .OrderBy(m => m.Work.Key!.Bits)
            .ToList();
        var baseline = rs256.FirstOrDefault(m => m.Work.Key!.Bits == KeySpec.MinimumRsaBits);
        var identity = hashing.FirstOrDefault(m => m.Work.Hash == ServerDefaults.AspNetCoreIdentity);

        var es256 = signing.Find(m => m.Work is { Algorithm: "ES256", Variant: null });
        List<Measurement> keys = es256 is null ? rs256 : [es256, .. rs256];
        Column<Measurement> certificate = new("Certificate", m => m.Work.Variant ?? m.Work.CertificateHash ?? "none");
        Block[] blocks =
        [
            .. Section.Tabulate(
                "Signing one id_token",
                signing,
                [Columns.Algorithm, Columns.Key, certificate, .. Columns.Timing(_ => baseline), Columns.Strength]
            ),
            .. Charts.KeySizes(keys),
            .. Section.Tabulate(
                "Checking one password",
                hashing,
                [Columns.Hash, .. Columns.Timing(_ => identity), Columns.MeetsOwasp, Columns.Note]
            ),
            .. Charts.LoginByPart(identity, keys),
        ];

        IEnumerable<Contrast> AgainstRs256(Func<Work, bool> changed) =>
            Contrasts.Pair(
                signing.Where(m => changed(m.Work)),
                m => rs256.FirstOrDefault(control => control.Work.Key == m.Work.Key),
                m => $"at {m.Work.Key}"
            );

        return new(
            blocks,
            [
                .. KeySizes(rs256, baseline),
                .. signing
                    .Where(m => m.Work.Variant == CaseNames.Yours)
                    .Select(m =>
                        $"Your {m.Work.Key} key signs a token in "
                        + $"{Figures.Time(m)}{(baseline is null ? "" : $": {Contrasts.Against(m, baseline, $"{baseline.Work.Key}")}")}."
                    ),
                .. Contrasts.Effect(
                    "A SHA512 certificate in place of SHA256",
                    AgainstRs256(work => work is { Algorithm: "RS256", CertificateHash: "SHA512" })
                ),
                .. Contrasts.Effect("RS512 in place of RS256", AgainstRs256(work => work.Algorithm == "RS512")),
                .. PasswordCheck(identity ?? hashing.FirstOrDefault(), rs256),
                .. Choice(rs256, baseline, es256),
            ]
        );
    }

    private static IEnumerable<string> KeySizes(List<Measurement> rs256, Measurement? baseline)
    {
        if (baseline is null || rs256.Count < 2)
            yield break;

        var others = rs256
            .Where(m => m != baseline)
            .Select(m =>
                Ratio.Of(m, baseline) is var ratio && ratio.IsMeasurable
                    ? $"{m.Work.Key} costs {Figures.Times(ratio)}"
                    : $"{m.Work.Key} {Contrasts.NoDifference(ratio)}"
            );
        yield return $"{baseline.Work.Key} signs a token in {Figures.Time(baseline)}. Against it, {Format.List(others)}.";
    }

    private static IEnumerable<string> PasswordCheck(Measurement? hash, List<Measurement> rs256)
    {
        if (hash is null || rs256.Count == 0)
            yield break;

        var equals = new[] { rs256[0], rs256[^1] }
            .Distinct()
            .Select(signature =>
            {
                var ratio = Ratio.Of(hash, signature);
                return $"{Format.PlusMinus(ratio.Value, ratio.Error)} {signature.Work.Key} signatures";
            });
        var whose =
            hash.Work.Hash == ServerDefaults.AspNetCoreIdentity
                ? "ASP.NET Core Identity's default"
                : PasswordSchemes.Describe(hash.Work.Hash!);
        yield return $"One password check ({whose}) takes {Figures.Time(hash)}, as long as {Format.List(equals, "or")}.";
    }

    // Without the smallest allowed key to compare with, the cheapest of the rest would be bad advice.
    private static IEnumerable<string> Choice(List<Measurement> rs256, Measurement? baseline, Measurement? es256)
    {
        if (baseline is null || rs256.Count < 2)
            yield break;

        var cheapest = rs256.MinBy(m => m.MeanMs)!;
        var advice =
            $"Choose {cheapest.Work.Key} with a SHA256 certificate: it is the cheapest RSA key measured "
            + $"({cheapest.Work.Key!.StrengthBits}-bit strength), and every client takes RS256.";
        if (rs256.Where(m => m.Work.Key!.StrengthBits >= 128).MinBy(m => m.MeanMs) is { } stronger && stronger != cheapest)
            advice += $" If your policy asks for 128 bits, choose {stronger.Work.Key}.";
        if (es256 is not null && Ratio.Of(cheapest, es256) is { IsMeasurable: true, Value: > 1 } gain)
        {
            advice +=
                $" If all your clients take ES256, {es256.Work.Key} gives {es256.Work.Key!.StrengthBits} "
                + $"bits and signs {Figures.Times(gain)} as fast as {cheapest.Work.Key}.";
        }
        yield return advice;
    }
}
