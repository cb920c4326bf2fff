using TokenSigningBench.Benchmarks.Runs;
using TokenSigningBench.Crypto.Passwords;
using TokenSigningBench.Crypto.Signing;

namespace TokenSigningBench.Benchmarks.Reports.Sections;

/// <summary>
/// The parts of a case's work that a section takes for granted. <see cref="SuiteNeeds"/> checks a saved run for them.
/// </summary>
internal static class RequiredWork
{
    extension(Measurement measurement)
    {
        public KeySpec Key => measurement.Work.Key ?? throw Lacks(measurement, "key");

        public HashSetting Hash => measurement.Work.Hash ?? throw Lacks(measurement, "hash");

        public int Threads => measurement.Work.Threads ?? throw Lacks(measurement, "thread count");

        public int Iterations => measurement.Hash.RequireIterations();

        public PasswordScheme Scheme => PasswordSchemes.Get(measurement.Hash.Scheme);
    }

    private static InvalidOperationException Lacks(Measurement measurement, string part) =>
        new($"{measurement.Id} has no {part}.");
}
