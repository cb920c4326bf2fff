using TokenSigningBench.Core.Costs;
using TokenSigningBench.Core.Load;
using TokenSigningBench.Core.Passwords;
using TokenSigningBench.Core.Servers;
using TokenSigningBench.Core.Text;

namespace TokenSigningBench.Core.Runs;

/// <summary>A case's time in one run, as a multiple of its time in the baseline.</summary>
/// <param name="Error">At least the 5% by which runs differ anyway.</param>
public sealed record Change(string Id, string Run, double MeanMs, double BaselineMs, double Ratio, double Error)
{
    /// <summary>Whether the ratio's whole interval is past the limit.</summary>
    public bool IsSlowerBy(double share) => Ratio - Error > 1 + share;

    public bool IsFaster => Ratio + Error < 1;
}

/// <param name="Basis">What a login was taken to be.</param>
public sealed record LoginPrice(string Run, double PerHour, double LoginCpuMs, double Cores, double PerMillionLogins, string Basis);

/// <summary>Several runs against the first.</summary>
/// <param name="Runs">With labels that differ.</param>
public sealed record Comparison(IReadOnlyList<Run> Runs, IReadOnlyList<Change> Changes)
{
    public static Comparison Of(IReadOnlyList<Run> runs)
    {
        List<Run> named =
        [
            .. runs.Select(
                (run, index) => runs.Count(other => other.Label == run.Label) > 1 ? run with { Label = $"{run.Label} #{index + 1}" } : run
            ),
        ];
        var baseline = named[0].Measurements.ToDictionary(m => m.Id);
        return new(
            named,
            [
                .. from run in named.Skip(1)
                from m in run.Measurements
                where baseline.ContainsKey(m.Id)
                let ratio = Ratio.Of(m, baseline[m.Id])
                select new Change(
                    m.Id,
                    run.Label,
                    m.MeanMs,
                    baseline[m.Id].MeanMs,
                    ratio.Value,
                    Math.Max(ratio.Error, ratio.Value * Ratio.SmallestDifference)
                ),
            ]
        );
    }

    /// <summary>The cost of a million logins on the run's machine, with every core busy.</summary>
    public LoginPrice Price(string label, double perHour)
    {
        var run =
            Runs.FirstOrDefault(each => each.Label == label) ?? throw Names.Unknown("run labelled", label, Runs.Select(each => each.Label));
        var cores = run.Machine.UsableCores;
        var load = run
            .Measurements.Select(m => m.Load)
            .Where(step => step is { Scenario: Scenarios.Login, CpuMsPerRequest: > 0, ServerCores: > 0 })
            .MaxBy(step => step!.Throughput);
        var hash = run.Measurements.FirstOrDefault(m =>
            m.Id.StartsWith("hashing/", StringComparison.Ordinal) && m.Work.Hash == ServerDefaults.AspNetCoreIdentity
        );
        var signature = run.Measurements.FirstOrDefault(m => m.Id == "signing/RS256/rsa-2048/cert-sha256");
        (var ms, cores, var basis) =
            load is not null ? (load.CpuMsPerRequest!.Value, load.ServerCores!.Value, "the server's CPU under load")
            : hash is not null && signature is not null
                ? (
                    hash.MeanMs + (LoginModel.UsualSignatures * signature.MeanMs),
                    cores,
                    $"Identity's default hash and {LoginModel.UsualSignatures} RSA-2048 signatures"
                )
            : throw new InputException(
                $"Run '{label}' cannot be priced: it has neither the default suite's hash and RSA-2048 cases, nor a load of logins. "
                    + "Run tsb with no filter."
            );
        return new(label, perHour, ms, cores, perHour * (1e6 * ms / 3_600_000 / cores), basis);
    }
}
