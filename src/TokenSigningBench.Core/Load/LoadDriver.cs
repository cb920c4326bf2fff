using TokenSigningBench.Core.Inputs;
using TokenSigningBench.Core.Live;
using TokenSigningBench.Core.Runs;
using TokenSigningBench.Core.Text;

namespace TokenSigningBench.Core.Load;

/// <summary>Runs a plan at one rate or searches for the highest, and leaves out the users whom the server refuses.</summary>
public sealed class LoadDriver(LoadPlan plan, Action<string> progress, CancellationToken cancellation)
{
    // More than this means a wrong file, not a few stale rows.
    private const int MostRefused = 5;

    // With this many users for each virtual user, a user's turn does not come again while the last is under way.
    private const int UsersPerVu = 3;

    private int _refused;

    public List<Measurement> Measurements { get; } = [];

    /// <summary>The steps of a search that gave no measurement.</summary>
    public List<Omission> Failed { get; } = [];

    /// <summary>Makes one request of the scenario and validates it in full.</summary>
    public async Task CheckAsync(TimedHttpClient http, Provider provider)
    {
        var keys = (await Prober.ReadKeysAsync(http, provider, cancellation)).Keys.ToList();
        RelyingParty Party(RealmUser? user) => new(http, provider, plan.Login.For(plan.Clients[0], user), keys, cancellation);

        // With few users, a bad password could be tried twice before the load stops. So each is tried here first.
        Attempt? attempt = null;
        foreach (var user in plan.Users)
        {
            if (attempt is not null && plan.Users.Count >= UsersPerVu * plan.Vus)
                break;

            try
            {
                attempt = await Party(user).LogInAsync(new(), "code", mayLogIn: true);
            }
            catch (MeasurementException error) when (error.InnerException is RefusedUserException && plan.Users.Count > 1)
            {
                LeaveOut(user, plan.Users);
            }
        }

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
                var measured = await k6.RunAsync(plan with { PerSecond = rate }, cancellation);
                Measurements.Add(measured);
                tried.Add(new(rate, measured.Load?.HoldsTarget == true));
            }
            catch (RefusedUserException refused)
            {
                LeaveOutWithNeighbours(refused.Index);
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

    // The neighbours were under way when the load stopped, and may have been refused unheard. Users take turns in a circle.
    private void LeaveOutWithNeighbours(int refused)
    {
        int Distance(int index) => Math.Min(Math.Abs(index - refused), plan.Users.Count - Math.Abs(index - refused));

        LeaveOut(plan.Users[refused], plan.Users.Where((_, index) => Distance(index) > plan.Vus));
        plan = plan with { Vus = Math.Clamp(plan.Users.Count / UsersPerVu, 1, plan.Vus) };
    }

    private void LeaveOut(RealmUser user, IEnumerable<RealmUser> from)
    {
        plan = plan with { Users = [.. from.Where(other => other != user)] };
        if (++_refused > MostRefused || plan.Users.Count == 0)
        {
            var who = $"{Format.Count(_refused, "user")}, the last being '{user.Name}'";
            throw new MeasurementException($"The server refused {who}. None was tried again. Check the passwords.");
        }
        progress($"The server refused '{user.Name}', who will not be tried again");
    }
}
