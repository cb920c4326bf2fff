using TokenSigningBench.Diagnostics.Counting;

namespace TokenSigningBench.Diagnostics.Judging;

/// <summary>Something that is wrong at a step, by its counts alone.</summary>
/// <param name="Shows">Which of the step's requests have it.</param>
/// <param name="Count">How many have it.</param>
/// <param name="Of">How many they are weighed against.</param>
internal sealed record Symptom(SymptomKind Kind, StepCounts At, Func<Batch, bool> Shows, double Count, double Of)
{
    public IReadOnlyList<Batch> Batches { get; init; } = [.. At.Batches.Where(Shows)];

    public Circumstances Circumstances { get; } = Circumstances.Of(At.Batches, Shows);

    /// <summary>People do not get in.</summary>
    public bool IsOutage => Kind < SymptomKind.Slow;

    /// <summary>The step is slow at any hour, warm or cold, and with no load.</summary>
    public bool IsSteady => Kind == SymptomKind.Slow && !At.IsOurCrowd && !Circumstances.HasAny;

    public double Share => Math.Min(1, Count / Of);
}

public enum SymptomKind
{
    Fails,
    Hangs,

    /// <summary>It refuses nearly everybody.</summary>
    Refuses,

    /// <summary>Logins that passed the step before never arrive.</summary>
    Stops,
    Loops,
    Slow,
    SlowAtTimes,

    /// <summary>Its requests come long after the redirect that leads to them.</summary>
    ComesLate,
}
