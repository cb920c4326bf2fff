using Microsoft.AspNetCore.Identity;
using StackExchange.Redis;

namespace IdentityApp.Faults;

/// <summary>Reads from a Redis that may be slow or down. Cured, it gives up at once.</summary>
internal sealed class BasketCache(IConfiguration settings, ILogger<BasketCache> logger) : ISignInStep
{
    private readonly ConnectionMultiplexer _redis = ConnectionMultiplexer.Connect(
        new ConfigurationOptions
        {
            EndPoints = { settings["Remote"] ?? "" },
            AbortOnConnectFail = false,
            ConnectTimeout = 300,
            ConnectRetry = 0,
            AsyncTimeout = 400,
            BacklogPolicy = settings.IsCured() ? BacklogPolicy.FailFast : BacklogPolicy.Default,
        }
    );

    public async Task RunAsync(IdentityUser user)
    {
        try
        {
            await _redis.GetDatabase().StringGetAsync($"basket:{user.UserName}");
        }
        catch (Exception error) when (error is RedisException or TimeoutException)
        {
            logger.Unavailable(error);
        }
    }
}
