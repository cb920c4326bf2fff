using System.Diagnostics;
using TokenSigningBench.Audit.Inputs;
using TokenSigningBench.Benchmarks.Runs;
using TokenSigningBench.Client;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Crypto.Servers;

namespace TokenSigningBench.Capacity.Load;

/// <summary>
/// Runs a plan at one rate or searches for the highest, and leaves out the users whom the server refuses.
/// </summary>
public sealed class LoadDriver(LoadPlan plan, Action<string> progress, CancellationToken cancellation)
{
    // More than this means a wrong file, not a few stale rows.
    private const int MostRefused = 5;

    private static readonly TimeSpan ProgressInterval = TimeSpan.FromSeconds(2);

    private int _refused;

    /// <summary>After this long, no further user's password is checked before the load.</summary>
    public TimeSpan CheckLimit { get; init; } = TimeSpan.FromSeconds(10);

    public List<Measurement> Measurements { get; } = [];

    /// <summary>The steps of a search that gave no measurement.</summary>
    public List<Omission> Failed { get; } = [];

    /// <summary>Makes one request of the scenario and validates it in full.</summary>
    /// <param name="provider">Null for a plain login.</param>
    public async Task CheckAsync(TimedHttpClient http, Provider? provider)
    {
        progress($"Checking one {plan.Scenario} request before the load");
        if (provider is null)
        {
            await CheckUsersAsync(user =>
                new PlainLogin(
                    http,
                    plan.Login.PlainAddress!,
                    plan.Login.For(plan.Clients[0], user),
                    cancellation
                ).RunAsync(new())
            );
            return;
        }

        var keys = (await provider.ReadKeysAsync(http, cancellation)).Keys.ToList();
        RelyingParty Party(RealmUser? user) =>
            new(http, provider, plan.Login.For(plan.Clients[0], user), keys, cancellation);

        var attempt = await CheckUsersAsync(user => Party(user).LogInAsync(new(), "code", mayLogIn: true));
        attempt ??= await Party(null).ClientCredentialsAsync();
        await new ScenarioCheck(http, provider, plan, Party(null)).RunAsync(attempt, cancellation);
    }

    public async Task RunAsync(K6 k6)
    {
        List<TriedRate> tried = [];
        double? next = plan.PerSecond;
        while (next is { } rate)
        {
            var times = $"for {Format.Time(plan.DurationMs)}, after a warm-up of {Format.Time(plan.WarmUpMs)}";
            progress($"{plan.Scenario} at {Format.Trimmed(rate)}/s {times}");
            try
            {
                var measured = await k6.RunAsync(plan with { PerSecond = rate }, progress, cancellation);
                Measurements.Add(measured);
                tried.Add(new(rate, measured.Load?.HoldsTarget == true));
            }
            catch (LoadRefusedException refusal)
            {
                LeaveOut(refusal);
                continue;
            }
            catch (MeasurementException error) when (Measurements.Count > 0)
            {
                Failed.Add(new(Measurement.LoadId(plan.Scenario, rate), error.Message));
                tried.Add(new(rate, Held: false));
            }

            next = plan.FindsMax ? RateSearch.Next(tried) : null;
        }
    }

    // With fewer users than virtual users some must be shared, and only a password that is known to be right can be.
    private async Task<Attempt?> CheckUsersAsync(Func<RealmUser, Task<Attempt>> logIn)
    {
        var sharesUsers = plan.Scenario == Scenarios.Login && plan.Users.Count < plan.Vus;
        var clock = Stopwatch.StartNew();
        var toldAt = TimeSpan.Zero;
        Attempt? attempt = null;
        foreach (var user in plan.Users)
        {
            if (attempt is not null && !sharesUsers)
                break;
            if (attempt is not null && clock.Elapsed >= CheckLimit)
            {
                progress(
                    $"Checked {plan.CheckedUsers} of {plan.Users.Count} users. "
                        + "The rest first log in under load, and less often"
                );
                break;
            }
            if (clock.Elapsed - toldAt >= ProgressInterval)
            {
                progress($"Checking user {plan.CheckedUsers + 1} of {plan.Users.Count}");
                toldAt = clock.Elapsed;
            }

            try
            {
                attempt = await logIn(user);

                // k6's virtual users cannot wait for new codes, so it must be known that the server takes one twice.
                while (
                    plan.Login.Codes is { MayRepeat: null } codes
                    && codes.WasUsedBy(user.Name)
                    && clock.Elapsed < TimedHttpClient.RequestLimit * 2
                )
                {
                    attempt = await logIn(user);
                }
                plan = plan with { CheckedUsers = plan.CheckedUsers + 1 };
            }
            catch (MeasurementException error)
                when (error.InnerException is RefusedUserException && plan.Users.Count > 1)
            {
                Remove([user]);
                CountRefusal(user);
            }
        }

        return attempt;
    }

    private void LeaveOut(LoadRefusedException refusal)
    {
        if (plan.Users.Count < plan.Vus && refusal.Refused.Any(index => index < plan.CheckedUsers))
            throw new MeasurementException(LoginSettings.NeedsAccounts("--users"));

        var refused = refusal.Refused.Select(index => plan.Users[index]).ToList();
        Remove([.. refused, .. refusal.Unanswered.Select(index => plan.Users[index])]);
        refused.ForEach(CountRefusal);
        if (refusal.Unanswered.Count > 0)
        {
            progress(
                $"Also leaving out {Format.Count(refusal.Unanswered.Count, "user")} whose first login had no answer yet"
            );
        }
    }

    private void Remove(HashSet<RealmUser> users) =>
        plan = plan with
        {
            Users = [.. plan.Users.Where(user => !users.Contains(user))],
            CheckedUsers = plan.Users.Take(plan.CheckedUsers).Count(user => !users.Contains(user)),
        };

    private void CountRefusal(RealmUser user)
    {
        if (++_refused > MostRefused || plan.Users.Count == 0)
        {
            var who = $"{Format.Count(_refused, "user")}, the last being '{user.Name}'";
            throw new MeasurementException($"The server refused {who}. None was tried again. Check the passwords.");
        }
        progress($"The server refused '{user.Name}', who will not be tried again");
    }
}
