using TokenSigningBench.Client;
using TokenSigningBench.Diagnostics.Counting;
using TokenSigningBench.Diagnostics.Model;

namespace TokenSigningBench.Diagnostics.Judging;

/// <summary>
/// How many logins there were and how they ended, by comparing the counts of their steps. No request is paired with
/// another.
/// </summary>
internal sealed class Funnel
{
    private static readonly StepKind[][] Entrances =
    [
        [StepKind.Password, StepKind.ProviderReturn],
        [StepKind.Callback],
        [StepKind.Token],
        [StepKind.ServiceToken],
    ];

    private readonly Evidence _evidence;
    private readonly ILookup<StepKind, Batch> _at;

    public Funnel(Evidence evidence)
    {
        (_evidence, _at) = (evidence, evidence.Batches.ToLookup(batch => batch.Step.Kind));
        Entrance = Array.Find(Entrances, kinds => kinds.Any(_at.Contains)) ?? Entrances[0];
    }

    /// <summary>
    /// Where logins are counted: the first of the steps that each takes once, of those that the evidence has.
    /// </summary>
    public StepKind[] Entrance { get; }

    /// <summary>Those who passed the entrance.</summary>
    public double Entered => Entrance.Sum(Passed);

    /// <summary>
    /// The token requests that logins should have made. An application and its server may be in one log, so not the
    /// sum.
    /// </summary>
    public double DueAtToken =>
        CountsAtToken
            ? Passed(StepKind.Authorize)
            : Math.Max(0, Entrance.Max(kind => _at[kind].Total(LeadsToToken)) - LostOnTheWay);

    /// <summary>The token endpoint's rejections that were logins', as fewer tokens were issued than were due.</summary>
    public double RejectedLogins =>
        CountsAtToken && DueAtToken == 0
            ? _at[StepKind.Token].Total(batch => batch is { Outcome: Outcome.Rejected, Status: 429 })
            : Math.Clamp(Shortfall - _at[StepKind.Token].Total(IsLost), 0, Count(StepKind.Token, Outcome.Rejected));

    /// <summary>Visits of the error page, beyond the failures that are known to have led there.</summary>
    public double SentToErrorPage =>
        Math.Max(
            0,
            _at[StepKind.ErrorPage].Total()
                - _evidence.Batches.Total(batch => batch is { Step.IsInLogin: true, Outcome: Outcome.Failed })
        );

    public bool CountsAtToken => Entrance[0] >= StepKind.Token;

    /// <summary>
    /// The stretches of a login that lead away from the server, with how many set out and how many never arrived.
    /// </summary>
    public IEnumerable<(StepKind To, double Due, double Missing)> Legs
    {
        get
        {
            var sentOut = Passed(StepKind.Provider);
            yield return (StepKind.ProviderReturn, sentOut, sentOut - _at[StepKind.ProviderReturn].Total());

            // A browser does not see its application's token request, and only a login that began at authorize makes
            // one.
            var due = Math.Min(DueAtToken, Math.Max(Passed(StepKind.Authorize), Passed(StepKind.Callback)));
            if (!CountsAtToken && _evidence.Kind != EvidenceKind.Har)
                yield return (StepKind.Token, due, due - _at[StepKind.Token].Total());
        }
    }

    private double Shortfall => Math.Max(0, DueAtToken - Passed(StepKind.Token));

    private IEnumerable<Batch> LostLater =>
        _evidence.Batches.Where(batch => batch.Step.IsInLogin && batch.Step.Kind > Entrance[^1] && IsLost(batch));

    private double LostOnTheWay => LostLater.Total(batch => batch.Step.Kind < StepKind.Token) + SentToErrorPage;

    public double Passed(StepKind kind) => Count(kind, Outcome.Succeeded);

    public double Count(StepKind kind, Outcome outcome) => _at[kind].Total(batch => batch.Outcome == outcome);

    public bool Has(StepKind kind) => _at.Contains(kind);

    public Dictionary<Outcome, double> Outcomes(IReadOnlyList<Symptom> symptoms)
    {
        double Ours(Outcome outcome) => _evidence.OurLogins.Total(login => login.Outcome == outcome);
        var outcomes = Enum.GetValues<Outcome>().ToDictionary(outcome => outcome, Ours);
        if (_evidence.OurLogins.Count > 0)
            return outcomes;

        outcomes[Outcome.Succeeded] = Entered;
        foreach (var (how, count) in KeptOut(symptoms))
            outcomes[how] += count;

        var refusedUnseen = Math.Max(0, _evidence.Refusals - outcomes[Outcome.Refused]);
        foreach (var (how, count) in LostAfterEntering(symptoms).Append((Outcome.Refused, refusedUnseen)))
        {
            outcomes[Outcome.Succeeded] = Math.Max(0, outcomes[Outcome.Succeeded] - count);
            outcomes[how] += count;
        }

        return outcomes;
    }

    // The logins that ended at the entrance or before it.
    private IEnumerable<(Outcome How, double Count)> KeptOut(IReadOnlyList<Symptom> symptoms)
    {
        foreach (var batch in _evidence.Batches.Where(batch => IsOfLogins(batch) && batch.Step.Kind <= Entrance[^1]))
        {
            if (IsLost(batch))
                yield return (batch.Outcome, batch.Count);
            else if (IsRefusal(batch))
                yield return (Outcome.Refused, batch.Count);
        }

        if (CountsAtToken)
            yield return (Outcome.Failed, RejectedLogins);

        // A page that could be the next one is a refusal, if nearly nobody gets past it.
        foreach (var symptom in symptoms)
        {
            if (symptom is { Kind: SymptomKind.Refuses, At.Step.Kind: StepKind.Password })
                yield return (Outcome.Refused, symptom.Batches.Total(batch => batch.Outcome == Outcome.Continued));
        }
    }

    private IEnumerable<(Outcome How, double Count)> LostAfterEntering(IReadOnlyList<Symptom> symptoms)
    {
        // Services ask for tokens too, so no more logins were lost there than are missing.
        var missingTokens = Shortfall;
        foreach (var batch in LostLater)
        {
            var isToken = batch.Step.Kind == StepKind.Token;
            var lost = isToken ? Math.Min(missingTokens, batch.Count) : batch.Count;
            missingTokens -= isToken ? lost : 0;
            yield return (batch.Outcome, lost);
        }

        yield return (Outcome.Failed, SentToErrorPage + (CountsAtToken ? 0 : RejectedLogins));
        foreach (var symptom in symptoms)
        {
            if (symptom is { Kind: SymptomKind.Loops } or { Kind: SymptomKind.Stops, At.Step.Kind: StepKind.Token })
                yield return (Outcome.Abandoned, symptom.Count);
            else if (symptom is { Kind: SymptomKind.Refuses, At.Step.Kind: StepKind.SecondFactor })
                yield return (Outcome.Refused, symptom.Count);
        }
    }

    private bool IsOfLogins(Batch batch) => batch.Step.IsInLogin || Entrance.Contains(batch.Step.Kind);

    private static bool IsLost(Batch batch) => batch.Outcome >= Outcome.Running;

    // With nothing before the token endpoint, its rejections may as well be wrong passwords.
    private bool IsRefusal(Batch batch) =>
        batch.Outcome == Outcome.Refused
        || (batch.Outcome == Outcome.Rejected && batch.Status != 429 && DueAtToken == 0);

    // A password grant has its token already.
    private static bool LeadsToToken(Batch batch) =>
        batch.HasSucceeded && !batch.Step.Endpoint.EndsWith("/token", StringComparison.OrdinalIgnoreCase);
}
