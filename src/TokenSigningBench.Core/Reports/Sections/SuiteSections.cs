using TokenSigningBench.Core.Runs;

namespace TokenSigningBench.Core.Reports.Sections;

/// <summary>Gives each suite's measurements to the section that explains them.</summary>
public static class SuiteSections
{
    public static IReadOnlyList<Section> Build(Run run)
    {
        var byId = run.Measurements.ToDictionary(measurement => measurement.Id);
        var loose = byId.Keys.Except(run.Suites.SelectMany(suite => suite.Ids)).ToList();
        return
        [
            .. run
                .Suites.DistinctBy(suite => suite.Name)
                .Append(new("Measurements", loose))
                .Select(suite => (suite.Name, Measurements: suite.Ids.Where(byId.ContainsKey).Select(id => byId[id]).ToList()))
                .Where(suite => suite.Measurements.Count > 0)
                .Select(suite => Build(suite.Name, suite.Measurements, run.Machine)),
        ];
    }

    private static Section Build(string suite, IReadOnlyList<Measurement> measurements, Machine machine) =>
        suite switch
        {
            DefaultSection.Suite => DefaultSection.Build(measurements),
            Pbkdf2Section.Suite => Pbkdf2Section.Build(measurements),
            AlgorithmsSection.Suite => AlgorithmsSection.Build(measurements),
            HandlersSection.Suite => HandlersSection.Build(measurements),
            KeyLoadingSection.Suite => KeyLoadingSection.Build(measurements),
            IterationsSection.Suite => IterationsSection.Build(measurements),
            PasswordShapeSection.Suite => PasswordShapeSection.Build(measurements),
            BcryptSection.Suite => BcryptSection.Build(measurements),
            MemoryHardSection.Suite => MemoryHardSection.Build(measurements),
            GcSection.Suite => GcSection.Build(measurements),
            ThreadsSection.Suite => ThreadsSection.Build(measurements, machine),
            LoadSection.Suite => LoadSection.Build(measurements),
            _ => new(Section.Tabulate(suite, measurements, [new("Case", m => m.Id), .. Columns.Timing()]), []),
        };
}
