using TokenSigningBench.Benchmarks.Runs;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Crypto.Passwords;

namespace TokenSigningBench.Benchmarks.Reports.Sections;

internal static class BcryptSection
{
    public static Section Build(IReadOnlyList<Measurement> measurements)
    {
        var byCost = measurements.OrderBy(m => m.Hash.Cost).ToList();
        var (lowest, highest) = (byCost[0], byCost[^1]);
        List<string> conclusions = [];
        var steps = highest.Hash.RequireCost() - lowest.Hash.RequireCost();
        if (steps > 0)
        {
            var whole = Ratio.Of(highest, lowest);
            var step = Math.Pow(whole.Value, 1.0 / steps);
            var error = step * whole.Error / whole.Value / steps;
            conclusions.Add($"Each step of bcrypt's cost multiplies the time by {Format.PlusMinus(step, error)}.");
        }

        if (byCost.Find(m => Owasp.IsMet(m.Hash)) is { } sound)
        {
            conclusions.Add(
                $"bcrypt's cost {sound.Hash.Cost}, the lowest here that meets OWASP's minimum, "
                    + $"takes {Figures.Time(sound)}: {Format.Number(sound.OpsPerSecond)} checks a second on one core."
            );
        }
        var table = Section.Tabulate(
            "bcrypt by cost",
            byCost,
            [Columns.Hash, .. Columns.Timing(_ => lowest), Columns.MeetsOwasp]
        );
        return new([.. table, .. Charts.Bcrypt(byCost)], conclusions);
    }
}
