using TokenSigningBench.Core.Inputs;
using TokenSigningBench.Core.Live;
using TokenSigningBench.Core.Runs;
using TokenSigningBench.Core.Servers;
using TokenSigningBench.Core.Text;

namespace TokenSigningBench.Core.Load;

/// <summary>Checks that a scenario works, then runs it at one rate or searches for the highest.</summary>
public sealed class LoadDriver(TimedHttpClient http, K6 k6, Action<string> progress, CancellationToken cancellation)
{
    // More than this means a wrong file, not a few stale rows.
    private const int MostRefused = 5;

    // With this many users for each virtual user, a user's turn does not come again while the last is under way.
    private const int UsersPerVu = 3;

    private int _refused;

    public List<Measurement> Measurements { get; } = [];

    /// <summary>The steps of a search that gave no measurement.</summary>
    public List<Omission> Failed { get; } = [];

    /// <summary>Makes one request of the scenario and validates it in full. Returns the plan without any user who was refused.</summary>
    public async Task<LoadPlan> CheckAsync(LoadPlan plan)
    {
        var keys = (await Prober.ReadKeysAsync(http, plan.Provider, cancellation)).Keys.ToList();
        RelyingParty Party(RealmUser? user) => new(http, plan.Provider, plan.Login.For(plan.Clients[0], user), keys, cancellation);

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
            catch (MeasurementException error) when (error.InnerException?.InnerException is RefusedUserException && plan.Users.Count > 1)
            {
                plan = Without(plan, user);
            }
        }

        await CheckRequestAsync(plan, Party(null), attempt ?? await Party(null).ClientCredentialsAsync());
        return plan;
    }

    /// <param name="targetP95Ms">If given, the rate is searched for, starting from the plan's.</param>
    public async Task RunAsync(LoadPlan plan, double? targetP95Ms)
    {
        List<(double Rate, bool Held)> tried = [];
        double? rate = plan.PerSecond;
        while (rate is { } perSecond)
        {
            progress(
                $"{plan.Scenario} at {Format.Trimmed(perSecond)}/s for {Format.Time(plan.DurationMs)}, "
                    + $"after a warm-up of {Format.Time(plan.WarmUpMs)}"
            );
            try
            {
                var measured = await k6.RunAsync(plan with { PerSecond = perSecond }, cancellation);
                Measurements.Add(measured with { Load = measured.Load! with { TargetP95Ms = targetP95Ms } });
                tried.Add((perSecond, Measurements[^1].Load!.HoldsTarget == true));
            }
            catch (RefusedUserException refused)
            {
                // Its neighbours were under way when the load stopped, and may have been refused unheard. They are left out too.
                var count = plan.Users.Count;
                var clear = plan
                    .Users.Where((_, index) => Math.Abs(index - refused.Index) is var gap && Math.Min(gap, count - gap) > plan.Vus)
                    .ToList();
                plan = Without(plan with { Users = [plan.Users[refused.Index], .. clear] }, plan.Users[refused.Index]);
                plan = plan with { Vus = Math.Clamp(clear.Count / UsersPerVu, 1, plan.Vus) };
                continue;
            }
            catch (MeasurementException error) when (targetP95Ms is not null && Measurements.Count > 0)
            {
                Failed.Add(new(Measurement.LoadId(plan.Scenario, perSecond), error.Message));
                tried.Add((perSecond, false));
            }

            rate = targetP95Ms is null ? null : RateSearch.Next(tried);
        }
    }

    private async Task CheckRequestAsync(LoadPlan plan, RelyingParty party, Attempt attempt)
    {
        static Uri Listed(Uri? endpoint, string name) =>
            endpoint ?? throw new MeasurementException($"Step discovery: it lists no {name} endpoint.");
        async Task<Reply> UserInfoAsync(Uri endpoint)
        {
            plan.Login.Trust.Require(endpoint);
            return await http.SendAsync(endpoint, cancellation, authorization: $"Bearer {attempt.AccessToken}");
        }

        if (
            plan.Scenario is Scenarios.Introspect or Scenarios.UserInfo
            && attempt.ExpiresInSeconds * 1000.0 < plan.WarmUpMs + plan.DurationMs + 10_000
        )
        {
            throw new InputException(
                $"The server's access tokens last {attempt.ExpiresInSeconds} s, and would expire during the run. "
                    + "Shorten --duration, or lengthen their life."
            );
        }

        var (reply, field, hint) = plan.Scenario switch
        {
            Scenarios.Refresh => (
                await party.PostAsClientAsync(
                    plan.Provider.Token!,
                    ("grant_type", "refresh_token"),
                    (
                        "refresh_token",
                        attempt.RefreshToken
                            ?? throw new MeasurementException(
                                "Step token: the reply has no refresh token. Add --scope 'openid offline_access'."
                            )
                    )
                ),
                "access_token",
                ""
            ),
            Scenarios.Introspect => (
                await party.PostAsClientAsync(Listed(plan.Provider.Introspection, "introspection"), ("token", attempt.AccessToken)),
                "active",
                " The client must be confidential, and in Keycloak must be in the token's audience."
            ),
            Scenarios.UserInfo => (
                await UserInfoAsync(Listed(plan.Provider.UserInfo, "userinfo")),
                "sub",
                " The token needs the openid scope."
            ),
            _ => (null, "", ""),
        };
        if (
            reply is not null
            && !(
                reply.Status == 200
                && (
                    Provider.ParseJson(reply.Body).Text(field) is not (null or "false")
                    || reply.Body.StartsWith("ey", StringComparison.Ordinal)
                )
            )
        )
        {
            throw new MeasurementException(
                $"Step {plan.Scenario}: the server answered {reply.Status} with {plan.Login.Quote(reply.Body)}.{hint}"
            );
        }
    }

    private LoadPlan Without(LoadPlan plan, RealmUser user)
    {
        if (++_refused > MostRefused || plan.Users.Count == 1)
        {
            throw new MeasurementException(
                $"The server refused {Format.Count(_refused, "user")}, the last being '{user.Name}'. "
                    + "None was tried again. Check the passwords."
            );
        }
        progress($"The server refused '{user.Name}', who will not be tried again");
        return plan with { Users = [.. plan.Users.Where(other => other != user)] };
    }
}
