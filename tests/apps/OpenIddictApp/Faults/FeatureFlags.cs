using System.Security.Claims;
using OpenIddict.Abstractions;

namespace OpenIddictApp.Faults;

/// <summary>A synchronous face on an asynchronous client: each flag blocks a pool thread on Result.</summary>
internal sealed class FeatureFlags(HttpClient http) : IClaimsEnricher
{
    public const string Fault = "sync-over-async";

    private static readonly string[] Features = ["new-checkout", "dark-mode", "beta-reports"];

    public static void Add(WebApplicationBuilder builder)
    {
        var service = RemoteParties.Instance.Web;
        builder.Services.AddHttpClient<IClaimsEnricher, FeatureFlags>(http => http.BaseAddress = service);
    }

    public Task EnrichAsync(ApplicationUser user, ClaimsIdentity identity)
    {
        using var cost = Planted.Time(Fault);
        identity.SetClaims("feature", [.. Features.Where(IsEnabled)]);
        return Task.CompletedTask;
    }

    private bool IsEnabled(string feature) => http.GetFromJsonAsync<bool>($"flags/{feature}").Result;
}
