using TokenSigningBench.Audit.Costs;
using TokenSigningBench.Benchmarks.Runs;
using TokenSigningBench.Crypto.Passwords;
using TokenSigningBench.Crypto.Servers;
using TokenSigningBench.Crypto.Timing;

namespace TokenSigningBench.Benchmarks.Reports;

/// <summary>The cost of a million logins on a run's machine, with every core busy.</summary>
/// <param name="Basis">What a login was taken to be.</param>
public sealed record LoginPrice(
    string Run,
    double PerHour,
    double LoginCpuMs,
    double Cores,
    double PerMillionLogins,
    string Basis
)
{
    private const double MsPerHour = 3_600_000;

    public static LoginPrice Of(Run run, double perHour) =>
        OfWholeLogin(run, perHour)
        ?? throw new InputException(
            $"Run '{run.Label}' cannot be priced: it has neither the default suite's hash and RSA-2048 cases, "
                + "nor a load of logins that the server kept up with. "
                + "Run tsb with no filter, or tsb load at a lower rate."
        );

    /// <summary>
    /// Where the runs have no whole login, it prices one hash: the same for all, and the costliest that fits the budget
    /// on all.
    /// </summary>
    public static LoginPrice? TryOf(Run run, double perHour, IReadOnlyList<Run> all, double budgetMs)
    {
        if (OfWholeLogin(run, perHour) is { } whole)
            return whole;

        double? SlowestMs(Measurement hash) =>
            all.Max(each => each.Measurements.FirstOrDefault(m => m.Id == hash.Id)?.CostMs ?? double.MaxValue);
        var hashes = run.Measurements.Where(m => m.Work.IsOneHash).OrderBy(SlowestMs).ToList();
        return
            (hashes.FindLast(hash => SlowestMs(hash) <= budgetMs) ?? hashes.FirstOrDefault())
                is { Work.Hash: { } setting } chosen
            ? At(
                run,
                perHour,
                chosen.CostMs,
                run.Machine.UsableCores,
                $"one check of {PasswordSchemes.Describe(setting)}, and nothing else"
            )
            : null;
    }

    private static LoginPrice At(Run run, double perHour, double ms, double cores, string basis) =>
        new(run.Label, perHour, ms, cores, perHour * (1e6 * ms / MsPerHour / cores), basis);

    private static LoginPrice? OfWholeLogin(Run run, double perHour)
    {
        // An overloaded server spends CPU on requests that it does not finish.
        var steps = run
            .Measurements.Select(m => m.Load)
            .Where(step =>
                step is { Scenario: Scenarios.Login, CpuMsPerRequest: > 0, ServerCores: > 0, Overloaded: false }
            );
        if (steps.MaxBy(step => step?.Throughput) is { CpuMsPerRequest: { } cpuMs, ServerCores: { } serverCores })
            return At(run, perHour, cpuMs, serverCores, "the server's CPU under load");

        var hash = run.Measurements.FirstOrDefault(m =>
            m.Id.StartsWith("hashing/", StringComparison.Ordinal) && m.Work.Hash == ServerDefaults.AspNetCoreIdentity
        );
        var signature = run.Measurements.FirstOrDefault(m => m.Id == "signing/RS256/rsa-2048/cert-sha256");
        if (hash is null || signature is null)
            return null;

        static OperationCost Cost(Measurement m) => new(m.Id, new(m.CostMs, TimingSource.Measured), ServerFactor: null);
        var login = RequestCost.Of(LoginModel.Usual, new(Cost(hash), Cost(signature)));
        return At(
            run,
            perHour,
            login.TotalMs,
            run.Machine.UsableCores,
            $"Identity's default hash and {login.Model.Signatures} RSA-2048 signatures"
        );
    }
}
