using TokenSigningBench.Benchmarks.Runs;
using TokenSigningBench.Common.Documents;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Crypto.Signing;

namespace TokenSigningBench.Benchmarks.Reports.Sections;

internal static class AlgorithmsSection
{
    public static Section Build(IReadOnlyList<Measurement> measurements)
    {
        var verifying = measurements
            .Where(m => m.Id.StartsWith(CaseNames.VerifyPrefix, StringComparison.Ordinal))
            .ToList();
        var signing = measurements.Except(verifying).ToList();
        static Measurement? Rs256(List<Measurement> cases) =>
            cases.Find(m => m.Work is { Algorithm: "RS256", Variant: null });
        Column<Measurement>[] names =
        [
            Columns.Algorithm,
            Columns.Key,
            new("Library", m => m.Work.Variant ?? m.Work.Library ?? "platform"),
        ];
        var (rs256Signing, rs256Verifying) = (Rs256(signing), Rs256(verifying));
        Column<Measurement> token = new("Token", m => $"{Format.Whole(m.Work.TokenBytes ?? 0)} B", IsNumeric: true);
        var strength = Columns.Strength with { IsDetail = true };
        return new(
            [
                .. Section.Tabulate(
                    "Signing, by algorithm",
                    signing,
                    [.. names, .. Columns.Timing(_ => rs256Signing), token, strength]
                ),
                .. Section.Tabulate(
                    "Verifying, by algorithm",
                    verifying,
                    [.. names, .. Columns.Timing(_ => rs256Verifying)]
                ),
            ],
            [
                .. Fastest("signs", signing, rs256Signing),
                .. Fastest("verifies", verifying, rs256Verifying),
                .. Sizes(signing, rs256Signing),
            ]
        );
    }

    // A shared secret is no alternative for an id_token that many clients check.
    private static IEnumerable<string> Fastest(string verb, List<Measurement> cases, Measurement? rs256)
    {
        var ranked = cases
            .Where(m => m.Work is { Key.Type: not KeyTypes.Symmetric, Variant: null })
            .OrderBy(m => m.CostMs)
            .ToList();
        if (rs256 is null || ranked.Count < 2)
            yield break;

        var (fastest, slowest) = (ranked[0], ranked[^1]);
        var tied = ranked
            .Skip(1)
            .Where(m => Ratio.Of(m, fastest) is { IsMeasurable: false, IsTooNoisy: false })
            .ToList();
        var ties =
            tied.Count > 0
                ? $", with no measurable difference to {Format.List(tied.Select(m => $"{m.Work.Algorithm}"), "or")}"
                : "";
        string Standing(Measurement m) =>
            m == rs256 ? Figures.Time(m) : $"{Figures.Time(m)}, {Contrasts.Against(m, rs256, "RS256")}";
        yield return $"Of the public-key algorithms, {fastest.Work.Algorithm} {verb} fastest "
            + $"({Standing(fastest)}){ties}. The slowest is {slowest.Work.Algorithm} ({Standing(slowest)}).";
    }

    private static IEnumerable<string> Sizes(List<Measurement> signing, Measurement? rs256)
    {
        var largest = signing.MaxBy(m => m.Work.TokenBytes)?.Work;
        if (rs256?.Work.TokenBytes is { } usual && largest?.TokenBytes is { } bytes && bytes > usual)
        {
            yield return $"The largest token is {largest.Algorithm}'s: "
                + $"{Format.Whole(bytes)} bytes, {Format.Times((double)bytes / usual)} "
                + $"RS256's.{(bytes > 4096 ? " It does not fit a 4,096-byte cookie." : "")}";
        }
    }
}
