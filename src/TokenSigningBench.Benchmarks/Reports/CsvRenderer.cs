using System.Globalization;
using CsvHelper;
using CsvHelper.Configuration;
using TokenSigningBench.Benchmarks.Runs;
using TokenSigningBench.Common.Text;

namespace TokenSigningBench.Benchmarks.Reports;

/// <summary>Writes a run's measurements as RFC 4180 CSV, with the field names of <c>run.json</c>.</summary>
internal static class CsvRenderer
{
    public static string Render(Run run)
    {
        // A cell that starts like a formula gets a leading apostrophe, so that a spreadsheet shows it and does not run
        // it.
        var configuration = new CsvConfiguration(CultureInfo.InvariantCulture)
        {
            InjectionOptions = InjectionOptions.Escape,
        };
        using var text = new StringWriter(CultureInfo.InvariantCulture);
        using (var csv = new CsvWriter(text, configuration))
        {
            csv.WriteRecords(
                run.Measurements.Select(measurement => new
                {
                    id = Format.Printable(measurement.Id),
                    meanMs = measurement.MeanMs,
                    medianMs = measurement.MedianMs,
                    errorMs = measurement.ErrorMs,
                    stdDevMs = measurement.StdDevMs,
                    minMs = measurement.MinMs,
                    maxMs = measurement.MaxMs,
                    opsPerSecond = measurement.OpsPerSecond,
                    allocatedBytes = measurement.AllocatedBytes,
                    samples = measurement.SamplesMs.Count,
                    noisy = measurement.Noisy ? "true" : "false",
                    label = Format.Printable(run.Label),
                    clock = Json.Name(measurement.Clock),
                    wallMs = measurement.WallMs,
                })
            );
        }

        return text.ToString();
    }
}
