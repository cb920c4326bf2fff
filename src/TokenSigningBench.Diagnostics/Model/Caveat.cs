namespace TokenSigningBench.Diagnostics.Model;

/// <summary>
/// Something that limits what a piece of evidence can show. Reports/Caveats.cs has the words for each kind.
/// </summary>
/// <param name="Subject">The file, the process or the step that it is about.</param>
public sealed record Caveat(CaveatKind Kind, string? Subject = null, double Count = 0, double Of = 0)
{
    /// <summary>A fault could be hiding in it, so it forbids "healthy" and a passed gate.</summary>
    public bool IsGap => Kind < CaveatKind.NoDurations;
}

public enum CaveatKind
{
    UnreadInput,
    CutOff,
    UnreadLines,
    UnreadTimes,
    LostRequests,
    LostEvents,
    NoStatuses,
    UnitInDoubt,
    ProcessExited,
    EventsBrokeOff,
    KeepFailed,
    MethodsUnnamed,
    NotReached,
    LightWatch,
    OutcomesHidden,
    ManyRefused,
    NextStepUnseen,
    RejectionsUnowned,

    // The rest are notes, and no gaps.
    NoDurations,
    ServicesRejected,
    DatesAmbiguous,
    Overlapping,
    SampledSeldom,
    RuntimeAsync,
    SigningEstimated,
    InTurnOnly,
    ProbeRefused,
    OtherIssuer,
}
