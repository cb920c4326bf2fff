using TokenSigningBench.Client;
using TokenSigningBench.Diagnostics.Counting;
using TokenSigningBench.Diagnostics.Model;

namespace TokenSigningBench.Diagnostics.Judging;

/// <summary>What the counts of one kind of evidence show.</summary>
internal sealed record Verdict(
    Evidence Evidence,
    IReadOnlyList<StepCounts> Steps,
    LoginStatistics Logins,
    IReadOnlyList<Symptom> Symptoms,
    IReadOnlyList<Caveat> Caveats
)
{
    public bool HasGap => Caveats.Any(caveat => caveat.IsGap);

    /// <summary>Enough logins reached their last step, and the evidence has their times.</summary>
    public bool IsEnough =>
        Logins.Succeeded >= Criteria.Fewest && Steps.Any(step => step.PerLogin > 0 && step.Timed.Any());
}

/// <summary>From best to worst.</summary>
public enum Health
{
    Healthy,

    /// <summary>There is no symptom, in evidence that proves too little.</summary>
    Unknown,
    Unhealthy,
}

/// <summary>The requests to one step. Those of logins that we made at once are counted apart.</summary>
/// <param name="LimitMs">Above this, most of its requests should not be.</param>
/// <param name="PerLogin">How often a usual login takes it; 0 if it is no part of one.</param>
internal sealed record StepCounts(
    Step Step,
    bool IsOurCrowd,
    IReadOnlyList<Batch> Batches,
    double LimitMs,
    double PerLogin
)
{
    /// <summary>Those whose time says what people wait.</summary>
    public IEnumerable<Batch> Timed => Batches.Where(IsTimed);

    public double MedianMs => Timed.PercentileMs(0.5);

    /// <summary>A quick refusal would make the server look faster than it is.</summary>
    public bool IsTimed(Batch batch) =>
        batch.HasSucceeded
            ? batch.Ms is not null
            : batch.Outcome is Outcome.Continued or Outcome.Refused or Outcome.Rejected && batch.Ms > LimitMs;

    public bool Holds(Batch batch) => batch.Step == Step && batch.IsOurCrowd == IsOurCrowd;
}
