using System.Text.RegularExpressions;
using TokenSigningBench.Diagnostics.Model;

namespace TokenSigningBench.Diagnostics.Reading.Logs;

/// <summary>
/// The statements and calls that a log does not tie to a request, each by its mean, so that one bad moment is no cause.
/// </summary>
internal sealed partial class LooseWork
{
    private const int MostKept = 1000;

    private readonly Dictionary<(string? Sql, string? Target), Total> _totals = [];
    private Work? _latest;

    public void Add(Work work)
    {
        // Runs of one quick statement with no other between them are one loop, unless a pause parts them.
        var isInLoop =
            work is { Sql: not null }
            && work.Ms < Criteria.SlowStatement
            && _latest?.IsSameAs(work) == true
            && work.Ended?.At - _latest.Ended?.At < TimeSpan.FromSeconds(1);
        _latest = work;

        var key = (work.Sql, work.Target);
        if (_totals.TryGetValue(key, out var total))
            _totals[key] = new(total.Work.Plus(work), total.Occasions + (isInLoop ? 0 : 1));
        else if (_totals.Count < MostKept)
            _totals[key] = new(work, 1);
    }

    public List<Span> ToSpans(string file) =>
        [
            .. _totals
                .Values.Where(total => !Migration().IsMatch(total.Work.Sql ?? ""))
                .Select(total =>
                    (
                        total.Work with
                        {
                            Ms = total.Work.Ms / total.Occasions,
                            Runs = total.Work.Runs / total.Occasions,
                        }
                    ).ToSpan(file) with
                    {
                        Basis = Basis.Suspected,
                    }
                ),
        ];

    [GeneratedRegex(@"^\s*(?:CREATE|ALTER|DROP|PRAGMA)\b|__EFMigrations", RegexOptions.IgnoreCase)]
    private static partial Regex Migration();

    private sealed record Total(Work Work, int Occasions);
}
