using TokenSigningBench.Core.Traces;

namespace TokenSigningBench.Core.Diagnosis.Causes;

/// <summary>A cause that is no part of a usual login, and shows in the trace as a whole. Every class that has this is found and run.</summary>
internal interface IPatternFinder
{
    IEnumerable<Cause> Find(Scene scene);
}

/// <summary>All that an <see cref="IPatternFinder"/> may look at.</summary>
/// <param name="Traffic">Null if the trace has no login, or only those that we made while we watched.</param>
/// <param name="PartsOf">The parts of a login that stand out, largest first.</param>
internal sealed record Scene(Trace Trace, Traffic? Traffic, Func<TypicalLogin, IEnumerable<Cause>> PartsOf)
{
    public Episode? this[Occasion occasion] => Traffic is null ? null : Episode.Of(Traffic, occasion);
}
