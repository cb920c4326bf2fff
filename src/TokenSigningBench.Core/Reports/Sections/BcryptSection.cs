using TokenSigningBench.Core.Passwords;
using TokenSigningBench.Core.Runs;
using TokenSigningBench.Core.Text;

namespace TokenSigningBench.Core.Reports.Sections;

public static class BcryptSection
{
    public static Section Build(IReadOnlyList<Measurement> measurements)
    {
        var byCost = measurements.OrderBy(m => m.Work.Hash!.Cost).ToList();
        var (lowest, highest) = (byCost[0], byCost[^1]);
        List<string> conclusions = [];
        if (highest.Work.Hash!.Cost - lowest.Work.Hash!.Cost is > 0 and { } steps)
        {
            var whole = Ratio.Of(highest, lowest);
            var step = Math.Pow(whole.Value, 1.0 / steps);
            conclusions.Add(
                $"Each step of bcrypt's cost multiplies the time by {Format.PlusMinus(step, step * whole.Error / whole.Value / steps)}."
            );
        }

        if (byCost.Find(m => Owasp.IsMet(m.Work.Hash!)) is { } sound)
        {
            conclusions.Add(
                $"bcrypt's cost {sound.Work.Hash!.Cost}, the lowest here that meets OWASP's minimum, takes {Figures.Time(sound)}: "
                    + $"{Format.Number(sound.OpsPerSecond)} checks a second on one core."
            );
        }
        return new(
            [
                .. Section.Tabulate("bcrypt by cost", byCost, [Columns.Hash, .. Columns.Timing(_ => lowest), Columns.MeetsOwasp]),
                .. Charts.Bcrypt(byCost),
            ],
            conclusions
        );
    }
}
