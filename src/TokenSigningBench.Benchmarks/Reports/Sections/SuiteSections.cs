using TokenSigningBench.Benchmarks.Runs;

namespace TokenSigningBench.Benchmarks.Reports.Sections;

/// <summary>Gives each suite's measurements to the section that explains them.</summary>
internal static class SuiteSections
{
    public static IReadOnlyList<Section> Build(Run run)
    {
        var byId = run.Measurements.ToDictionary(measurement => measurement.Id);
        var loose = byId.Keys.Except(run.Suites.SelectMany(suite => suite.Ids)).ToList();
        List<Section> sections = [];
        foreach (var suite in run.Suites.DistinctBy(suite => suite.Name).Append(new("Measurements", loose)))
        {
            var measurements = suite.Ids.Where(byId.ContainsKey).Select(id => byId[id]).ToList();
            if (measurements.Count > 0)
                sections.Add(Build(suite.Name, measurements, run.Machine));
        }
        return sections;
    }

    private static Section Build(string suite, IReadOnlyList<Measurement> measurements, Machine machine) =>
        suite switch
        {
            SuiteNames.Default => DefaultSection.Build(measurements, machine),
            SuiteNames.Pbkdf2 => Pbkdf2Section.Build(measurements),
            SuiteNames.Algorithms => AlgorithmsSection.Build(measurements),
            SuiteNames.Handlers => HandlersSection.Build(measurements),
            SuiteNames.KeyLoading => KeyLoadingSection.Build(measurements),
            SuiteNames.Iterations => IterationsSection.Build(measurements),
            SuiteNames.PasswordShape => PasswordShapeSection.Build(measurements),
            SuiteNames.Bcrypt => BcryptSection.Build(measurements),
            SuiteNames.MemoryHard => MemoryHardSection.Build(measurements),
            SuiteNames.Gc => GcSection.Build(measurements),
            SuiteNames.Threads => ThreadsSection.Build(measurements, machine),
            SuiteNames.Load => LoadSection.Build(measurements),
            _ => new(Section.Tabulate(suite, measurements, [new("Case", m => m.Id), .. Columns.Timing()]), []),
        };
}
