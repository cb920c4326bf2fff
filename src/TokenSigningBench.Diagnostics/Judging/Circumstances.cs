using TokenSigningBench.Diagnostics.Counting;
using TokenSigningBench.Diagnostics.Model;

namespace TokenSigningBench.Diagnostics.Judging;

/// <summary>What a symptom's requests have in common. These are labels, and leave no request out.</summary>
/// <param name="Hours">The hours of the day that have nearly all of them. Empty if they are spread out.</param>
/// <param name="Rise">How many times as many requests those hours have as the others.</param>
/// <param name="Crowd">The most that were under way at once, if it comes only beside others.</param>
/// <param name="Warmth">What came before them, if nearly all were cold and the step mostly is not.</param>
internal sealed record Circumstances(IReadOnlyList<int> Hours, double? Rise, int? Crowd, Warmth Warmth)
{
    public bool IsPeak => Rise >= Criteria.Contrast.Value;

    public bool IsLoad => Crowd is not null || IsPeak;

    public bool HasAny => Hours.Count > 0 || Crowd is not null || Warmth != Warmth.Warm;

    public static Circumstances Of(IReadOnlyList<Batch> all, Func<Batch, bool> shows)
    {
        var shown = all.Where(shows).ToList();
        var hours = WorstHours(all, shows);
        var isThen = all.GroupBy(batch => batch.Hour)
            .ToLookup(hour => hours.Contains(hour.Key ?? -1), hour => hour.Total());
        var isAtHours =
            isThen[false].Any() && shown.ShareThat(batch => hours.Contains(batch.Hour ?? -1)) >= Criteria.NearlyAll;
        var isCold = shown.ShareThat(IsCold) >= Criteria.NearlyAll && all.ShareThat(IsCold) <= 0.5;
        return new(
            isAtHours ? hours : [],
            isAtHours ? isThen[true].Average() / isThen[false].Average() : null,
            ComesInCrowds(all, shows) ? shown.Max(batch => batch.AtOnce) : null,
            isCold ? shown.Max(batch => batch.Warmth) : Warmth.Warm
        );
    }

    private static bool IsCold(Batch batch) => batch.Warmth != Warmth.Warm;

    private static List<int> WorstHours(IReadOnlyList<Batch> all, Func<Batch, bool> shows)
    {
        var overall = all.ShareThat(shows);
        var worst = all.GroupBy(batch => batch.Hour)
            .Where(hour => hour.Total(shows) >= Criteria.Fewest && hour.ShareThat(shows) > overall);
        return [.. worst.Select(hour => hour.Key).OfType<int>().Order()];
    }

    private static bool ComesInCrowds(IReadOnlyList<Batch> all, Func<Batch, bool> shows)
    {
        var isCrowded = all.ToLookup(batch => batch.IsCrowded);
        var (crowded, alone) = (isCrowded[true].ShareThat(shows), isCrowded[false].ShareThat(shows));
        return isCrowded[false].Any() && crowded >= Criteria.Many && crowded >= Criteria.Contrast * alone;
    }
}
