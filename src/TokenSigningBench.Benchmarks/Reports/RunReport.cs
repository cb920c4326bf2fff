using TokenSigningBench.Benchmarks.Reports.Sections;
using TokenSigningBench.Benchmarks.Runs;
using TokenSigningBench.Common.Documents;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Crypto.Passwords;
using TokenSigningBench.Crypto.Timing;

namespace TokenSigningBench.Benchmarks.Reports;

/// <summary>Turns a run into its report: the conclusions, then each suite's tables.</summary>
public static class RunReport
{
    public static Document Build(Run run)
    {
        var sections = SuiteSections.Build(run);
        List<string> conclusions = [.. sections.SelectMany(section => section.Conclusions), .. Caveats(run)];
        List<Block> blocks = conclusions.Count > 0 ? [new Heading("Conclusions"), new Bullets(conclusions)] : [];
        if (run.Partial)
        {
            blocks.Insert(
                0,
                new Paragraph("Partial run: it was interrupted, so cases are missing or have fewer samples.")
            );
        }
        blocks.Add(new Paragraph(Summary(run)));
        blocks.AddRange(sections.SelectMany(section => section.Blocks));
        blocks.AddRange(Details(run).Select(block => block with { IsDetail = true }));
        return new($"TokenSigningBench: {run.Label}", blocks);
    }

    private static string Summary(Run run) =>
        $"Measured {Format.Moment(run.StartedAt)} on {run.Machine.Cpu}, "
        + $"{Format.Count(run.Machine.Cores, "core")}, {run.Machine.CryptoProvider}.";

    private static IEnumerable<string> Caveats(Run run)
    {
        if (run.SignerRates is [_, ..] rates)
            yield return $"Your key was timed where it is held. {SignerReport.Describe(rates)}";

        if (run.Contention is > 0.1 and var waited)
        {
            yield return $"The machine was busy: the timed work waited for a core {Format.Percent(waited)} "
                + "of the time. The figures are CPU time, which leaves that out; Wall is with it.";
        }

        if (run.Measurements.Count(measurement => measurement.IsElsewhere) is > 0 and var elsewhere)
            yield return $"{Format.Count(elsewhere, "case was", "cases were")} timed {WorkElsewhere.InWords}.";

        var noisy = run.Measurements.Count(measurement => measurement.Noisy);
        if (noisy > 0)
        {
            var remedy = run.Rigour == "quick" ? "without --quick" : "on a quieter machine, or with --thorough";
            yield return $"{Format.Count(noisy, "case is", "cases are")} noisy (marked {Columns.NoisyMark}): "
                + $"the error is over {Format.Percent(Measurement.NoisyError)} of the figure, "
                + $"or other work disturbed too many samples. Repeat the run {remedy}.";
        }

        foreach (var skipped in run.Skipped)
            yield return $"Skipped {skipped.Id}: {skipped.Reason}";
        foreach (var failed in run.Failed)
            yield return $"Failed {failed.Id}: {failed.Reason}";
    }

    private static string Method(Run run) =>
        run.Measurements.Any(measurement => measurement.MedianErrorMs is not null)
            ? "the median CPU time of one operation on an undisturbed core; a ratio is the median of the ratios "
                + "in each round. The gc suite gives the mean, and the threads suite the wall-clock time."
            : "the wall-clock time of one operation, without the samples that other load disturbed.";

    private static Block[] Details(Run run) =>
        [
            new Heading("Machine"),
            Table.Of(MachineFacts.Of(run.Machine), new("Part", fact => fact.Name), new("Value", fact => fact.Value)),
            new Heading("Reading the figures"),
            run.Measurements.Any(measurement => measurement.Load is not null)
                ? new Paragraph(
                    "The machine is the one that made the load, with k6. A time is the sum of one flow's requests, "
                        + "for validated successes after the warm-up. Arrivals are close to Poisson. "
                        + "CPU is the server processes' own, without their database or proxy."
                )
                : new Paragraph(
                    "Every time was measured on this machine"
                        + (run.ToolVersion is null ? "" : $" by TokenSigningBench {run.ToolVersion}")
                        + (run.Rigour is null ? ", " : $" ({run.Rigour} rigour), ")
                        + $"and is {Method(run)} Error and ± are half of the 99.9% confidence interval. "
                        + $"A difference within it, or under {Format.Percent(Ratio.SmallestDifference)}, "
                        + "is no measurable difference, or too noisy to judge if the interval is wide. "
                        + "Allocated is managed memory per operation. Key strengths are published (NIST SP 800-56B), "
                        + $"as are the minimum hash settings ({Owasp.Source})."
                ),
        ];
}
