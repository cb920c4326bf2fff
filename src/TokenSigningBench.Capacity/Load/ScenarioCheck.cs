using TokenSigningBench.Client;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Crypto.Servers;

namespace TokenSigningBench.Capacity.Load;

/// <summary>
/// Makes the request that a scenario repeats, once, so that a fault is explained before there is any load.
/// </summary>
internal sealed class ScenarioCheck(TimedHttpClient http, Provider provider, LoadPlan plan, RelyingParty party)
{
    /// <param name="tokens">
    /// From a login or a client-credentials request, which is itself the check of those two scenarios.
    /// </param>
    public async Task RunAsync(Attempt tokens, CancellationToken cancellation)
    {
        if (tokens.Hops.Any(hop => hop.Step == Hop.Push))
        {
            throw new InputException(
                "The server requires pushed authorization requests, which the load script cannot send. "
                    + "Use tsb diagnose --concurrency."
            );
        }

        var keepsToken = plan.Scenario is Scenarios.Introspect or Scenarios.UserInfo;
        if (keepsToken && tokens.ExpiresInSeconds * 1000.0 < plan.WarmUpMs + plan.DurationMs + 10_000)
        {
            throw new InputException(
                $"The server's access tokens last {tokens.ExpiresInSeconds} s, and would expire during the run. "
                    + "Shorten --duration, or lengthen their life."
            );
        }

        if (plan.Scenario == Scenarios.Refresh)
        {
            const string NoToken = "Step token: the reply has no refresh token. Add --scope 'openid offline_access'.";
            var token = tokens.RefreshToken ?? throw new MeasurementException(NoToken);
            var endpoint = Provider.Listed(provider.Token, "token");
            Require(
                await party.PostAsClientAsync(endpoint, ("grant_type", "refresh_token"), ("refresh_token", token)),
                "access_token"
            );
        }
        else if (plan.Scenario == Scenarios.Introspect)
        {
            var reply = await party.PostAsClientAsync(
                Provider.Listed(provider.Introspection, "introspection"),
                ("token", tokens.AccessToken)
            );
            Require(
                reply,
                "active",
                " The client must be confidential, and in Keycloak must be in the token's audience."
            );
        }
        else if (plan.Scenario == Scenarios.UserInfo)
        {
            var endpoint = Provider.Listed(provider.UserInfo, "userinfo");
            plan.Login.Trust.Require(endpoint);
            var reply = await http.SendAsync(endpoint, cancellation, authorization: $"Bearer {tokens.AccessToken}");
            Require(reply, "sub", " The token needs the openid scope.");
        }
    }

    private void Require(Reply reply, string field, string hint = "")
    {
        var hasField = JsonMembers.ParseOrNothing(reply.Body).Text(field) is not (null or "false");
        var isJwt = reply.Body.StartsWith("ey", StringComparison.Ordinal);
        if (reply.Status == 200 && (hasField || isJwt))
            return;
        throw new MeasurementException(
            $"Step {plan.Scenario}: the server answered {reply.Status} with {plan.Login.Quote(reply.Body)}.{hint}"
        );
    }
}
