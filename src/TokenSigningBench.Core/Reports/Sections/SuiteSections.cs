using TokenSigningBench.Core.Runs;

namespace TokenSigningBench.Core.Reports.Sections;

/// <summary>Gives each suite's measurements to the section that explains them.</summary>
public static class SuiteSections
{
    public static IReadOnlyList<Section> Build(Run run)
    {
        var byId = run.Measurements.ToDictionary(measurement => measurement.Id);
        return
        [
            .. run.Suites
                .Select(suite => (suite.Name, Measurements: suite.Ids.Where(byId.ContainsKey).Select(id => byId[id]).ToList()))
                .Where(suite => suite.Measurements.Count > 0)
                .Select(suite => Build(suite.Name, suite.Measurements)),
        ];
    }

    private static Section Build(string suite, IReadOnlyList<Measurement> measurements) => suite switch
    {
        DefaultSection.Suite => DefaultSection.Build(measurements),
        Pbkdf2Section.Suite => Pbkdf2Section.Build(measurements),
        _ => new([new Heading(suite), Table.Of(measurements, [new("Case", m => m.Id), .. Columns.Timing()])], []),
    };
}
