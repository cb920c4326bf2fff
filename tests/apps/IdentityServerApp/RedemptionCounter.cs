using IdentityServer4.Events;
using IdentityServer4.Models;
using IdentityServer4.Services;

namespace IdentityServerApp;

internal sealed class RedemptionCounter : IEventSink
{
    public Task PersistAsync(Event evt)
    {
        if (evt is TokenIssuedSuccessEvent { Endpoint: "Token", GrantType: GrantType.AuthorizationCode })
            Planted.CountRedemption();
        return Task.CompletedTask;
    }
}
