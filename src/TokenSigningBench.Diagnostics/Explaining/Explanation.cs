using TokenSigningBench.Diagnostics.Counting;
using TokenSigningBench.Diagnostics.Judging;
using TokenSigningBench.Diagnostics.Model;

namespace TokenSigningBench.Diagnostics.Explaining;

/// <summary>
/// A cause, before it is put into words. It has a symptom, a part that stands out, a message or a sighting, or several.
/// </summary>
internal sealed record Explanation(Verdict Verdict, CauseType? Type)
{
    public Symptom? Symptom { get; init; }

    /// <summary>The share of the symptom's requests that it explains.</summary>
    public double Portion { get; init; } = 1;

    public Suspect? Suspect { get; init; }

    /// <summary>The mean time of the logins or the requests that the suspect is a part of.</summary>
    public double WholeMs { get; init; }

    /// <summary>That time is a whole login's, and not one request's.</summary>
    public bool IsOfLogin { get; init; }

    /// <summary>The share of logins that it slows or ends.</summary>
    public double Affects { get; init; } = 1;

    /// <summary>How many logins we made at once to show it.</summary>
    public int? Concurrency { get; init; }

    /// <summary>What the server said with it.</summary>
    public MessageGroup? Said { get; init; }

    /// <summary>The entry of the catalogue that names it.</summary>
    public KnownMessage? Known { get; init; }

    public Sighting? Sighting { get; init; }

    /// <summary>A message that is tied to no symptom.</summary>
    public static Explanation Of(MessageGroup group, Verdict verdict)
    {
        var known = group.Message.Known;
        var type = known is null ? CauseType.Of(CauseCase.LoggedError) : CauseType.Of(known);
        return new(verdict, type) { Said = group, Known = known };
    }

    public string Id => Known?.Id ?? Type!.Id;

    public Step? Step => Suspect?.Step ?? Symptom?.At.Step;

    public Span? Span => Suspect?.Main ?? Sighting?.Span;

    public bool IsVague => Known is null && (Type!.IsVague || Type.Case == CauseCase.Loop);

    public double Ms => Suspect?.Ms ?? Sighting?.Span.Ms ?? (Symptom is null ? Said?.WaitedMs ?? 0 : WholeMs);
}
