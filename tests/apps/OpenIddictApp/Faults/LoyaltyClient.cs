using System.Security.Claims;

namespace OpenIddictApp.Faults;

/// <summary>A web service that is slow only now and then. With a short time-out, the login then fails.</summary>
internal sealed class LoyaltyClient(HttpClient http, LoyaltyClient.Settings settings) : IClaimsEnricher
{
    public const string Failing = "loyalty-fails";
    public const string Occasional = "loyalty-one-in-eight";

    private static int _calls;

    public static void AddFailing(WebApplicationBuilder builder) =>
        Add(builder, new(Failing, OneIn: 2, SlowMs: 60_000), timeOutMs: 2500);

    public static void AddOccasional(WebApplicationBuilder builder) =>
        Add(builder, new(Occasional, OneIn: 8, SlowMs: 2000), timeOutMs: 60_000);

    public async Task EnrichAsync(ApplicationUser user, ClaimsIdentity identity)
    {
        using var cost = Planted.Time(settings.Fault);
        var delayMs = Interlocked.Increment(ref _calls) % settings.OneIn == 0 ? settings.SlowMs : 0;
        identity.AddClaim(new("points", await http.GetStringAsync($"loyalty?delayMs={delayMs}")));
    }

    private static void Add(WebApplicationBuilder builder, Settings settings, int timeOutMs)
    {
        var service = RemoteParties.Instance.Web;
        builder
            .Services.AddSingleton(settings)
            .AddHttpClient<IClaimsEnricher, LoyaltyClient>(http =>
                (http.BaseAddress, http.Timeout) = (service, TimeSpan.FromMilliseconds(timeOutMs))
            );
    }

    internal sealed record Settings(string Fault, int OneIn, int SlowMs);
}
