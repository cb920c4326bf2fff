using TokenSigningBench.Benchmarks.Runs;
using TokenSigningBench.Benchmarks.Suites;
using TokenSigningBench.Common.Statistics;
using TokenSigningBench.Crypto.Signing;
using TokenSigningBench.Crypto.Timing;

namespace TokenSigningBench.Benchmarks.Running;

/// <summary>
/// Adds a held key to a run. It takes no turns in the rounds, whose number of calls is not known beforehand.
/// </summary>
public static class HeldKeyRun
{
    public static Run Add(Run run, KeySpec key, Func<SigningKey> load, CancellationToken cancellation)
    {
        var signer = Signer.Yours(key, _ => load());
        var speed = SignerTrial.Run(signer.Algorithm, load, cancellation);
        var samplesMs = speed.SamplesMs;
        var measurement = new Measurement
        {
            Id = signer.Sign.Id,
            Work = signer.Work,
            Clock = speed.Cost.IsElsewhere ? Clock.Wall : Clock.ThreadCpu,
            MeanMs = samplesMs.Average(),
            MedianMs = speed.Cost.Ms,
            MedianErrorMs = samplesMs.MedianError(),
            StdDevMs = speed.Cost.Variation * samplesMs.Average(),
            MinMs = samplesMs.Min(),
            MaxMs = samplesMs.Max(),
            SamplesMs = samplesMs,
        };
        return run with
        {
            SignerRates = speed.Rates,
            Measurements = [.. run.Measurements, measurement],
            Suites =
            [
                .. run.Suites.Select(suite =>
                    suite.Name == SuiteNames.Default ? suite with { Ids = [.. suite.Ids, measurement.Id] } : suite
                ),
            ],
        };
    }
}
