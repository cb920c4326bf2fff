using TokenSigningBench.Diagnostics.Model;

namespace TokenSigningBench.Diagnostics.Reading.Logs;

/// <summary>
/// Runs of one statement or of one call. A statement is raw until it is a span, as few of a large log's become one.
/// </summary>
/// <param name="Sql">Null for a call.</param>
/// <param name="Target">A call's address, fit to print; null if the log does not tell it.</param>
/// <param name="Line">That of the first run.</param>
internal sealed record Work(string? Sql, string? Target, double Ms, long Line, LogTime? Ended)
{
    public int Runs { get; init; } = 1;

    /// <summary>How it is known to be a request's.</summary>
    public Basis Basis { get; init; }

    public bool IsSameAs(Work other) => Sql == other.Sql && Target == other.Target;

    public Work Plus(Work next) => this with { Ms = Ms + next.Ms, Runs = Runs + next.Runs };

    public Span ToSpan(string file) =>
        (Sql is null ? Spans.Call(Target, Ms) : Spans.Query(Sql, Ms)) with
        {
            Runs = Runs,
            Basis = Basis,
            ShownAt = new(file, Line),
        };
}
