using TokenSigningBench.Core.Costs;
using TokenSigningBench.Core.Passwords;
using TokenSigningBench.Core.Runs;
using TokenSigningBench.Core.Servers;
using TokenSigningBench.Core.Timing;

namespace TokenSigningBench.Core.Sizing;

/// <summary>The cost of a million logins on a run's machine, with every core busy.</summary>
/// <param name="Basis">What a login was taken to be.</param>
public sealed record LoginPrice(string Run, double PerHour, double LoginCpuMs, double Cores, double PerMillionLogins, string Basis)
{
    private const double MsPerHour = 3_600_000;

    public static LoginPrice Of(Run run, double perHour)
    {
        LoginPrice At(double ms, double cores, string basis) =>
            new(run.Label, perHour, ms, cores, perHour * (1e6 * ms / MsPerHour / cores), basis);

        // An overloaded server spends CPU on requests that it does not finish.
        var steps = run
            .Measurements.Select(m => m.Load)
            .Where(step => step is { Scenario: Scenarios.Login, CpuMsPerRequest: > 0, ServerCores: > 0, Overloaded: false });
        if (steps.MaxBy(step => step?.Throughput) is { CpuMsPerRequest: { } cpuMs, ServerCores: { } serverCores })
            return At(cpuMs, serverCores, "the server's CPU under load");

        var hash = run.Measurements.FirstOrDefault(m =>
            m.Id.StartsWith("hashing/", StringComparison.Ordinal) && m.Work.Hash == ServerDefaults.AspNetCoreIdentity
        );
        var signature = run.Measurements.FirstOrDefault(m => m.Id == "signing/RS256/rsa-2048/cert-sha256");
        if (hash is null || signature is null)
        {
            throw new InputException(
                $"Run '{run.Label}' cannot be priced: it has neither the default suite's hash and RSA-2048 cases, "
                    + "nor a load of logins that the server kept up with. "
                    + "Run tsb with no filter, or tsb load at a lower rate."
            );
        }

        static OperationCost Cost(Measurement m) => new(m.Id, new(m.CostMs, TimingSource.Measured), ServerFactor: null);
        var login = RequestCost.Of(LoginModel.Usual, new(Cost(hash), Cost(signature)));
        return At(login.TotalMs, run.Machine.UsableCores, $"Identity's default hash and {login.Model.Signatures} RSA-2048 signatures");
    }
}
