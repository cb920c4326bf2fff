using TokenSigningBench.Audit.Costs;
using TokenSigningBench.Benchmarks.Runs;
using TokenSigningBench.Common.Documents;
using TokenSigningBench.Common.Statistics;
using TokenSigningBench.Common.Text;

namespace TokenSigningBench.Benchmarks.Reports.Sections;

/// <summary>The suites' charts. Each is left out if a filter left it nothing to compare.</summary>
internal static class Charts
{
    public static Chart[] KeySizes(IReadOnlyList<Measurement> keys) =>
        OneBarEach("key-size", "Signing one id_token, by key", keys, m => $"{m.Work.Key}");

    public static Chart[] Bcrypt(IReadOnlyList<Measurement> costs) =>
        OneBarEach("bcrypt", "One bcrypt check, by cost", costs, m => $"Cost {m.Hash.Cost}");

    public static Chart[] LoginByPart(Measurement? hash, IReadOnlyList<Measurement> keys)
    {
        if (hash is null || keys.Count < 2)
            return [];

        var signatures = LoginModel.Usual.Signatures;
        Bars hashing = new("Identity's password check", [.. keys.Select(_ => (hash.CostMs, 0.0))]);
        Bars signing = new($"{signatures} signatures", [.. keys.Select(m => (signatures * m.CostMs, 0.0))]);
        string[] names = [.. keys.Select(m => $"{m.Key}")];
        return
        [
            new BarChart(
                "login",
                "One login's cryptography, by part",
                "ms",
                names,
                [hashing, signing],
                IsStacked: true
            ),
        ];
    }

    public static Chart[] Iterations(IReadOnlyList<Measurement> cases)
    {
        if (cases.DistinctBy(m => m.Iterations).Count() < 2)
            return [];

        var lines = cases
            .GroupBy(Scheme)
            .Select(scheme => new Line(scheme.Key, [.. scheme.Select(m => (m.Iterations, m.OpsPerSecond))]));
        var chart = new LineChart(
            "iterations",
            "PBKDF2's throughput on one core",
            "Iterations",
            "Hashes a second",
            [.. lines]
        );
        return [chart with { IsLogX = true, IsLogY = true }];
    }

    public static Chart[] AgainstFloor(IReadOnlyList<Measurement> cases)
    {
        var floors = cases.Where(m => m.Work.Implementation == CaseNames.Floor).DistinctBy(Scheme).ToList();
        var libraries = cases.Select(m => m.Work.Library ?? m.Id).Distinct().ToList();
        if (floors.Count == 0 || libraries.Count < 2)
            return [];

        (double Value, double Error)? Bar(Measurement floor, string library)
        {
            if (cases.FirstOrDefault(m => m.Work.Library == library && m.Hash == floor.Hash) is not { } found)
                return null;
            var ratio = Ratio.Of(found, floor);
            return (ratio.Value, found == floor ? 0 : ratio.Error);
        }

        var series = floors.Select(floor => new Bars(
            Scheme(floor),
            [.. libraries.Select(library => Bar(floor, library))]
        ));
        return
        [
            new BarChart("pbkdf2", "PBKDF2 implementations against the floor", "Time ÷ floor", libraries, [.. series]),
        ];
    }

    public static Chart[] Threads(IReadOnlyList<Measurement> cases, double cores)
    {
        var counts = cases.Select(m => m.Threads).Distinct().Order().ToList();
        if (counts.Count < 2)
            return [];

        static Line Scaling(IGrouping<string, Measurement> work)
        {
            var fewest = work.OrderBy(m => m.Threads).First();
            return new(work.Key, [.. work.Select(m => (m.Threads, fewest.CostMs / m.CostMs))]);
        }

        var measured = cases.GroupBy(m => m.Work.Algorithm ?? Scheme(m)).Select(Scaling);
        Line ideal = new(
            "Ideal",
            [.. counts.Select(count => (count, Math.Min(count, cores) / Math.Min(counts[0], cores)))],
            IsModel: true
        );
        return
        [
            new LineChart(
                "threads",
                "Scaling with threads",
                "Threads",
                "Throughput, as a multiple",
                [.. measured, ideal]
            ),
        ];
    }

    public static Chart[] Latency(IReadOnlyList<LoadResult> steps)
    {
        List<Line> lines = [new("Measured", [.. steps.Select(step => (step.OfferedPerSecond, step.P95Ms))])];
        if (
            steps.Where(step => !step.Overloaded).MaxBy(step => step.Throughput) is
            { CpuMsPerRequest: { } cpuMs, ServerCores: { } cores }
        )
        {
            var rates = Enumerable.Range(1, 48).Select(step => step / 50.0 * cores * 1000 / cpuMs);
            double P95Ms(double rate) =>
                cpuMs * new QueueModel([new(rate, cpuMs)], cores).P95Stretch(QueueModel.UsualVariation);
            lines.Add(
                new(
                    $"Predicted for {Format.Count(cores, "core")}, with no waits",
                    [.. rates.Select(rate => (rate, P95Ms(rate)))],
                    IsModel: true
                )
            );
        }

        return [new LineChart("load", "Latency against load", "Requests a second", "p95, ms", lines)];
    }

    private static string Scheme(Measurement measurement) =>
        measurement.Scheme.DisplayName.Replace("PBKDF2-", "", StringComparison.Ordinal);

    private static Chart[] OneBarEach(
        string name,
        string title,
        IReadOnlyList<Measurement> cases,
        Func<Measurement, string> label
    ) =>
        cases.Count < 2
            ? []
            :
            [
                new BarChart(
                    name,
                    title,
                    "ms",
                    [.. cases.Select(label)],
                    [new(null, [.. cases.Select(m => (m.CostMs, m.CostErrorMs))])]
                ),
            ];
}
