using TokenSigningBench.Benchmarks.Runs;
using TokenSigningBench.Common.Documents;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Crypto.Passwords;

namespace TokenSigningBench.Benchmarks.Reports.Sections;

/// <summary>PBKDF2 implementations against the framework's and against the floor.</summary>
internal static class Pbkdf2Section
{
    public static Section Build(IReadOnlyList<Measurement> measurements)
    {
        List<Block> blocks = [];
        List<string> conclusions = [];
        foreach (var survey in measurements.GroupBy(m => m.Hash))
        {
            Measurement? Of(string implementation) =>
                survey.FirstOrDefault(m => m.Work.Implementation == implementation);
            var (framework, floor) = (Of(Pbkdf2Scheme.FrameworkName), Of(CaseNames.Floor));
            blocks.Add(new Heading($"Implementations of {PasswordSchemes.Describe(survey.Key)}"));
            blocks.Add(Table.Of(survey, SurveyColumns(framework, floor)));
            if (framework is not null && Of(Pbkdf2Scheme.FastName) is { } fast)
                conclusions.Add(Conclude(framework, fast, Of(CaseNames.Batch), floor));
        }

        blocks.Add(
            new Paragraph(
                "Speed is a multiple of Rfc2898DeriveBytes.Pbkdf2's, "
                    + "and the last column is the iterations that fit in its time. The floor is the "
                    + "platform's hash over two blocks an iteration, in one stream; a batch can pass it."
            )
        );
        return new([.. blocks, .. Charts.AgainstFloor(measurements)], conclusions);
    }

    private static Column<Measurement>[] SurveyColumns(Measurement? framework, Measurement? floor) =>
        [
            Columns.Library,
            new("Path", m => m.Work.Variant),
            new("ns/iteration", m => Columns.Flag(m, Format.Number(m.CostMs * 1e6 / m.Iterations)), IsNumeric: true),
            new("Speed", m => framework is null ? "" : Format.Times(Ratio.Of(framework, m).Value), IsNumeric: true),
            new("Time ÷ floor", m => floor is null ? "" : Format.Times(Ratio.Of(m, floor).Value), IsNumeric: true),
            new(
                "Same time buys",
                m => framework is null ? "" : Format.Whole(SameTimeIterations(m, framework)),
                IsNumeric: true
            ),
            .. Columns.Timing().Select(column => column with { IsDetail = true }),
        ];

    private static double SameTimeIterations(Measurement measurement, Measurement framework) =>
        Format.RoundDown(measurement.Iterations * (framework.CostMs / measurement.CostMs));

    private static string Conclude(Measurement framework, Measurement fast, Measurement? batch, Measurement? floor)
    {
        var gain = Ratio.Of(framework, fast);
        var sentence = $"{PasswordSchemes.Describe(fast.Hash)}: ";
        if (floor is not null)
            sentence += $"the framework takes {Figures.Times(Ratio.Of(framework, floor))} the floor. ";
        sentence += gain switch
        {
            { IsMeasurable: false } => $"For one hash, FastPbkdf2 {Contrasts.NoDifference(gain)}.",
            { Value: < 1 } => $"FastPbkdf2 takes {Figures.Times(Ratio.Of(fast, framework))} as long.",
            _ => $"FastPbkdf2 is {Figures.Times(gain)} as fast, so the same time buys "
                + $"{Format.Whole(SameTimeIterations(fast, framework) - fast.Iterations)} more iterations.",
        };
        return batch is null
            ? sentence
            : $"{sentence} A batch runs at {Figures.Times(Ratio.Of(framework, batch))} the framework's speed.";
    }
}
