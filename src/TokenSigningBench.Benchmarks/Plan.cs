using System.IO.Enumeration;
using TokenSigningBench.Benchmarks.Runs;
using TokenSigningBench.Benchmarks.Suites;

namespace TokenSigningBench.Benchmarks;

/// <summary>The cases that a run will time, each once.</summary>
public sealed record Plan(IReadOnlyList<SuiteCases> Suites, IReadOnlyList<Case> Cases)
{
    public IReadOnlyList<int> CertificateSizes =>
        [.. Cases.Select(c => c.Certificate?.KeyBits).OfType<int>().Distinct().Order()];

    /// <param name="filters">
    /// Parts of ids, in which <c>*</c> and <c>?</c> are wildcards. A case must match one, if there are any.
    /// </param>
    public static Plan Create(IEnumerable<Suite> suites, SuiteOptions options, IReadOnlyList<string> filters)
    {
        bool Wanted(Case c) =>
            filters.Count == 0 || filters.Any(filter => FileSystemName.MatchesSimpleExpression($"*{filter}*", c.Id));

        var chosen = suites
            .Select(suite => (suite.Name, Cases: suite.Cases(options).Where(Wanted).DistinctBy(c => c.Id).ToList()))
            .ToList();
        var cases = chosen.SelectMany(suite => suite.Cases).DistinctBy(c => c.Id).ToList();
        return cases.Count > 0 || options.HasHeldKey
            ? new([.. chosen.Select(suite => new SuiteCases(suite.Name, [.. suite.Cases.Select(c => c.Id)]))], cases)
            : throw new InputException(
                $"No case matches --filter '{string.Join("' or '", filters)}'. See the ids with --list."
            );
    }
}
