using TokenSigningBench.Core.Costs;
using TokenSigningBench.Core.Load;
using TokenSigningBench.Core.Passwords;
using TokenSigningBench.Core.Runs;
using TokenSigningBench.Core.Sizing;
using TokenSigningBench.Core.Text;

namespace TokenSigningBench.Core.Reports.Sections;

/// <summary>The suites' charts. Each is left out if a filter left it nothing to compare.</summary>
public static class Charts
{
    public static Chart[] KeySizes(IReadOnlyList<Measurement> keys) =>
        OneBarEach("key-size", "Signing one id_token, by key", keys, m => $"{m.Work.Key}");

    public static Chart[] Bcrypt(IReadOnlyList<Measurement> costs) =>
        OneBarEach("bcrypt", "One bcrypt check, by cost", costs, m => $"Cost {m.Work.Hash!.Cost}");

    public static Chart[] LoginByPart(Measurement? hash, IReadOnlyList<Measurement> keys) =>
        hash is null || keys.Count < 2
            ? []
            :
            [
                new BarChart(
                    "login",
                    "One login's cryptography, by part",
                    "ms",
                    [.. keys.Select(m => $"{m.Work.Key}")],
                    [
                        new("Identity's password check", [.. keys.Select(_ => (hash.MeanMs, 0.0))]),
                        new(
                            $"{LoginModel.UsualSignatures} signatures",
                            [.. keys.Select(m => (LoginModel.UsualSignatures * m.MeanMs, 0.0))]
                        ),
                    ],
                    IsStacked: true
                ),
            ];

    public static Chart[] Iterations(IReadOnlyList<Measurement> cases) =>
        cases.DistinctBy(m => m.Work.Hash!.Iterations).Count() < 2
            ? []
            :
            [
                new LineChart(
                    "iterations",
                    "PBKDF2's throughput on one core",
                    "Iterations",
                    "Hashes a second",
                    [
                        .. cases
                            .GroupBy(Scheme)
                            .Select(scheme => new Line(
                                scheme.Key,
                                [.. scheme.Select(m => ((double)m.Work.Hash!.Iterations!.Value, m.OpsPerSecond))]
                            )),
                    ]
                )
                {
                    IsLogX = true,
                    IsLogY = true,
                },
            ];

    public static Chart[] AgainstFloor(IReadOnlyList<Measurement> cases)
    {
        var floors = cases.Where(m => m.Work.Implementation == CaseNames.Floor).DistinctBy(Scheme).ToList();
        var libraries = cases.Select(m => m.Work.Library ?? m.Id).Distinct().ToList();
        (double, double)? Bar(Measurement floor, string library) =>
            cases.FirstOrDefault(m => m.Work.Library == library && m.Work.Hash == floor.Work.Hash) is { } found
            && Ratio.Of(found, floor) is var ratio
                ? (ratio.Value, found == floor ? 0 : ratio.Error)
                : null;
        return floors.Count == 0 || libraries.Count < 2
            ? []
            :
            [
                new BarChart(
                    "pbkdf2",
                    "PBKDF2 implementations against the floor",
                    "Time ÷ floor",
                    libraries,
                    [.. floors.Select(floor => new Bars(Scheme(floor), [.. libraries.Select(library => Bar(floor, library))]))]
                ),
            ];
    }

    public static Chart[] Threads(IReadOnlyList<Measurement> cases, double cores)
    {
        var counts = cases.Select(m => (double)m.Work.Threads!.Value).Distinct().Order().ToList();
        var lines = cases
            .GroupBy(m => m.Work.Algorithm ?? Scheme(m))
            .Select(work => new Line(
                work.Key,
                [.. work.Select(m => ((double)m.Work.Threads!.Value, work.MinBy(other => other.Work.Threads)!.MeanMs / m.MeanMs))]
            ));
        return counts.Count < 2
            ? []
            :
            [
                new LineChart(
                    "threads",
                    "Scaling with threads",
                    "Threads",
                    "Throughput, as a multiple",
                    [
                        .. lines,
                        new(
                            "Ideal",
                            [.. counts.Select(count => (count, Math.Min(count, cores) / Math.Min(counts[0], cores)))],
                            IsModel: true
                        ),
                    ]
                ),
            ];
    }

    public static Chart[] Latency(IReadOnlyList<LoadResult> steps)
    {
        List<Line> lines = [new("Measured", [.. steps.Select(step => (step.OfferedPerSecond, step.P95Ms))])];
        if (steps.Where(step => !step.Overloaded).MaxBy(step => step.Throughput) is { CpuMsPerRequest: { } cpuMs, ServerCores: { } cores })
        {
            var rates = Enumerable.Range(1, 48).Select(step => step / 50.0 * cores * 1000 / cpuMs);
            Line Predicted(string how, Func<QueueModel, double> p95Ms) =>
                new(
                    $"Predicted for {Format.Count(cores, "core")}, {how}",
                    [.. rates.Select(rate => (rate, p95Ms(new([new(rate, cpuMs)], cores))))],
                    IsModel: true
                );
            lines.AddRange(
                Predicted("in turn", queue => cpuMs + queue.P95WaitMs),
                Predicted("interleaved", queue => cpuMs * queue.P95Slowdown)
            );
        }

        return [new LineChart("load", "Latency against load", "Requests a second", "p95, ms", lines)];
    }

    private static string Scheme(Measurement measurement) =>
        PasswordSchemes.Get(measurement.Work.Hash!.Scheme).DisplayName.Replace("PBKDF2-", "", StringComparison.Ordinal);

    private static Chart[] OneBarEach(string name, string title, IReadOnlyList<Measurement> cases, Func<Measurement, string> label) =>
        cases.Count < 2
            ? []
            : [new BarChart(name, title, "ms", [.. cases.Select(label)], [new(null, [.. cases.Select(m => (m.MeanMs, m.ErrorMs))])])];
}
