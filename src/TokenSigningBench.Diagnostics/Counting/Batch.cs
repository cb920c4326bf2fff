using TokenSigningBench.Client;
using TokenSigningBench.Diagnostics.Model;

namespace TokenSigningBench.Diagnostics.Counting;

/// <summary>
/// Requests that are alike: in step, outcome and hour, and in time to within 2%. Together, batches are a histogram.
/// HdrHistogram would need one of some hundred kilobytes for each step, outcome and hour, and would keep no first and
/// last time.
/// </summary>
/// <param name="Ms">Their mean. Null where the evidence gives no time.</param>
public sealed record Batch(Step Step, Outcome Outcome, double? Ms)
{
    public double Count { get; init; } = 1;

    public int? Status { get; init; }

    public double? MaxMs { get; init; } = Ms;

    /// <summary>The earliest start, by the evidence's own clock.</summary>
    public DateTimeOffset? First { get; init; }

    public DateTimeOffset? Last { get; init; }

    public Warmth Warmth { get; init; }

    /// <summary>The most login requests that were under way when one of them began, itself included.</summary>
    public int AtOnce { get; init; } = 1;

    /// <summary>We made them, and several logins at once.</summary>
    public bool IsOurCrowd { get; init; }

    public int? Hour => First?.Hour;

    public bool HasSucceeded => Outcome == Outcome.Succeeded;

    public bool IsCrowded => AtOnce >= Criteria.Crowd;

    public Batch Plus(Batch other) =>
        this with
        {
            Count = Count + other.Count,
            Ms = Ms + ((other.Ms - Ms) * other.Count / (Count + other.Count)),
            MaxMs = other.MaxMs > MaxMs ? other.MaxMs : MaxMs,
            First = other.First < First ? other.First : First,
            Last = other.Last > Last ? other.Last : Last,
            AtOnce = Math.Max(AtOnce, other.AtOnce),
        };
}

/// <summary>What came before a request at its step.</summary>
public enum Warmth
{
    Warm,
    AfterIdle,

    /// <summary>Nothing, so the server may just have started.</summary>
    First,

    /// <summary>The server was seen to start.</summary>
    AfterStart,
}

/// <summary>One request of the sample.</summary>
/// <param name="Batch">The request itself. Its count is the number of requests that it stands for.</param>
/// <param name="Spans">They do not overlap, and their times add up to the request's.</param>
public sealed record Example(Batch Batch, IReadOnlyList<Span> Spans, IReadOnlyList<Message> Messages);

internal static class Batches
{
    public static double Total(this IEnumerable<Batch> batches) => batches.Sum(batch => batch.Count);

    public static double Total(this IEnumerable<Batch> batches, Func<Batch, bool> test) => batches.Where(test).Total();

    public static double Total(this IEnumerable<Example> examples) => examples.Sum(example => example.Batch.Count);

    /// <summary>0 if there are none.</summary>
    public static double ShareThat(this IEnumerable<Batch> batches, Func<Batch, bool> test) =>
        batches.Total(test) / Math.Max(1, batches.Total());

    public static double MeanMs(this IEnumerable<Batch> batches) =>
        batches.Sum(batch => batch.Ms * batch.Count ?? 0) / Math.Max(1, batches.Total(batch => batch.Ms is not null));

    /// <summary>
    /// The time that this share of the requests do not exceed, by nearest rank; 0 if none has a time.
    /// </summary>
    public static double PercentileMs(this IEnumerable<Batch> batches, double share)
    {
        var ascending = batches.Where(batch => batch.Ms is not null).OrderBy(batch => batch.Ms).ToList();
        var left = (share * ascending.Total()) - 1e-9;
        return ascending.Find(batch => (left -= batch.Count) <= 0)?.Ms ?? 0;
    }

    /// <summary>The value that most of the requests have.</summary>
    public static T? Commonest<T>(this IEnumerable<Batch> batches, Func<Batch, T> value) =>
        batches.GroupBy(value).MaxBy(alike => alike.Total()) is { } most ? most.Key : default;
}
