using TokenSigningBench.Core.Text;
using TokenSigningBench.Core.Traces;

namespace TokenSigningBench.Core.Diagnosis.Causes;

/// <summary>The longest gap in a few pasted lines, which is all that they show.</summary>
internal sealed class SilenceCause : IPatternFinder
{
    private const double LimitMs = 1000;

    public IEnumerable<Cause> Find(Scene scene)
    {
        if (scene.Traffic is not null || scene.Trace.Gaps is not [{ IsInExcerpt: true, Ms: >= LimitMs } gap, ..])
            return [];

        // A slow query or call that the log reports may be that very gap.
        if (scene.Trace.Loose.Any(span => span.Ms > gap.Ms / 2))
            return [];

        var where = $"between {Line(gap.FromLine, gap.FromCategory)} and {Line(gap.ToLine, gap.ToCategory)}";
        var fix = $"If both lines are from one login, look at what the server does after the first. {scene.Trace.NextStep}";
        return
        [
            new("unexplained", gap.Ms, null, null, where, Basis.Suspected, fix, null)
            {
                Headline = $"These lines cannot tell the cause. Their longest gap is {Format.Time(gap.Ms)}",
            },
        ];
    }

    private static string Line(long number, string? category) => category is null ? $"line {number}" : $"line {number} ({category})";
}
