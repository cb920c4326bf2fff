using TokenSigningBench.Core.Diagnosis.Causes;
using TokenSigningBench.Core.Diagnostics.Model;
using TokenSigningBench.Core.Runs;
using TokenSigningBench.Core.Text;

namespace TokenSigningBench.Core.Diagnosis.Logins;

/// <summary>From best to worst.</summary>
public enum Health
{
    Healthy,

    /// <summary>No cause was found, in evidence that proves too little.</summary>
    Unknown,
    Unhealthy,
}

/// <summary>One step of the waterfall: a login's time at one endpoint, on one kind of work.</summary>
public sealed record Stage(string Endpoint, string Part, double Ms);

/// <summary>What one piece of evidence shows.</summary>
/// <param name="LoginMs">The mean of the usual logins.</param>
/// <param name="Logins">How many of those there are; 0 if the evidence shows none.</param>
public sealed record Attribution(string Source, double LoginMs, int Logins, IReadOnlyList<Stage> Waterfall)
{
    /// <summary>Null unless the evidence has a clock and spans several hours.</summary>
    public IReadOnlyList<HourOfDay>? Hours { get; init; }

    /// <summary>A log's longest, or null.</summary>
    public IReadOnlyList<Gap>? Gaps { get; init; }

    /// <summary>What would show more. Null where the evidence shows all that we can see.</summary>
    public string? NextStep { get; init; }
}

/// <summary>What all the evidence says of the logins.</summary>
/// <param name="Inside">The evidence that shows the worst, to which <paramref name="Logins"/> belongs too.</param>
/// <param name="Gate">Null if none was asked for.</param>
public sealed record LoginDiagnosis(
    Health Health,
    LoginStatistics Logins,
    IReadOnlyList<Cause> Causes,
    IReadOnlyList<RuledOut> RuledOut,
    IReadOnlyList<Coverage> Coverage,
    Attribution Inside,
    GateResult? Gate
)
{
    /// <summary>The worst thing that is true.</summary>
    public string Summary => Causes is [var worst, ..] ? $"{worst.Message}{(worst.Where is null ? "." : $": {worst.Where}")}" : NoCause();

    public IEnumerable<string> Doubts => Coverage.SelectMany(each => each.Doubts);

    private string NoCause()
    {
        var found = Logins switch
        {
            { Count: 0 } => $"There is no login with its time in {Inside.Source}, so it cannot tell why one is slow.",
            { Succeeded: 0 } => $"Of {Format.Count(Logins.Count, "login")}, none was seen to succeed.",
            _ when Health == Health.Healthy => $"Your login takes {Format.Time(Inside.LoginMs)}, and no part of it stands out.",
            _ =>
                $"A login takes {Format.Time(Inside.LoginMs)} in the {Format.Whole(Logins.Succeeded)} that succeeded. That shows no cause, but is too little to call the server healthy.",
        };
        var unseen =
            Inside.NextStep is not null && Logins.Succeeded > 0
                ? "This evidence cannot tell all that a request does, so a smaller fault is not ruled out."
                : null;
        return string.Join(' ', Doubts.Append(found).Append(unseen).Append(Inside.NextStep).OfType<string>());
    }
}
