using TokenSigningBench.Core.Runs;
using TokenSigningBench.Core.Signing;
using TokenSigningBench.Core.Text;

namespace TokenSigningBench.Core.Reports.Sections;

public static class AlgorithmsSection
{
    public static Section Build(IReadOnlyList<Measurement> measurements)
    {
        var verifying = measurements.Where(m => m.Id.StartsWith(CaseNames.VerifyPrefix, StringComparison.Ordinal)).ToList();
        var signing = measurements.Except(verifying).ToList();
        static Measurement? Rs256(List<Measurement> cases) => cases.Find(m => m.Work is { Algorithm: "RS256", Variant: null });
        Column<Measurement>[] names = [Columns.Algorithm, Columns.Key, new("Library", m => m.Work.Variant ?? m.Work.Library ?? "platform")];
        return new(
            [
                .. Section.Tabulate(
                    "Signing, by algorithm",
                    signing,
                    [
                        .. names,
                        .. Columns.Timing(_ => Rs256(signing)),
                        new("Token", m => $"{Format.Whole(m.Work.TokenBytes ?? 0)} B", IsNumeric: true),
                        Columns.Strength with
                        {
                            IsDetail = true,
                        },
                    ]
                ),
                .. Section.Tabulate("Verifying, by algorithm", verifying, [.. names, .. Columns.Timing(_ => Rs256(verifying))]),
            ],
            [
                .. Fastest("signs", signing, Rs256(signing)),
                .. Fastest("verifies", verifying, Rs256(verifying)),
                .. Sizes(signing, Rs256(signing)),
            ]
        );
    }

    // A shared secret is no alternative for an id_token that many clients check.
    private static IEnumerable<string> Fastest(string verb, List<Measurement> cases, Measurement? rs256)
    {
        var ranked = cases.Where(m => m.Work is { Key.Type: not KeyTypes.Symmetric, Variant: null }).OrderBy(m => m.MeanMs).ToList();
        if (rs256 is null || ranked.Count < 2)
            yield break;

        var tied = ranked
            .Where(m => m == ranked[0] || Ratio.Of(m, ranked[0]) is { IsMeasurable: false, IsTooNoisy: false })
            .Select(m => m.Work.Algorithm!)
            .ToList();
        string Standing(Measurement m) => m == rs256 ? Figures.Time(m) : $"{Figures.Time(m)}, {Contrasts.Against(m, rs256, "RS256")}";
        yield return $"Of the public-key algorithms, {ranked[0].Work.Algorithm} {verb} fastest ({Standing(ranked[0])})"
            + $"{(tied.Count > 1 ? $", with no measurable difference to {Format.List(tied.Skip(1), "or")}" : "")}. The slowest is {ranked[^1].Work.Algorithm} ({Standing(ranked[^1])}).";
    }

    private static IEnumerable<string> Sizes(List<Measurement> signing, Measurement? rs256)
    {
        if (
            rs256?.Work.TokenBytes is { } usual
            && signing.MaxBy(m => m.Work.TokenBytes)!.Work is { TokenBytes: { } bytes } largest
            && bytes > usual
        )
        {
            yield return $"The largest token is {largest.Algorithm}'s: {Format.Whole(bytes)} bytes, "
                + $"{Format.Times((double)bytes / usual)} RS256's.{(bytes > 4096 ? " It does not fit a 4,096-byte cookie." : "")}";
        }
    }
}
