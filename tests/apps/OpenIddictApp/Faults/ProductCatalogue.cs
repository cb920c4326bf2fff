using System.Security.Claims;
using OpenIddict.Abstractions;

namespace OpenIddictApp.Faults;

/// <summary>Millions of live objects, and a full collection after each use "to keep memory down".</summary>
internal sealed class ProductCatalogue : IClaimsEnricher
{
    public const string Fault = "forced-gc";

    private readonly LinkedList<string> _products = new(
        Enumerable.Range(0, 7_000_000).Select(number => $"product-{number}")
    );

    public static void Add(WebApplicationBuilder builder) =>
        builder.Services.AddSingleton<IClaimsEnricher>(new ProductCatalogue());

    public Task EnrichAsync(ApplicationUser user, ClaimsIdentity identity)
    {
        identity.SetClaim("featured", _products.First());
        ReleaseMemory();
        return Task.CompletedTask;
    }

    private static void ReleaseMemory()
    {
        using var cost = Planted.TimePauses(Fault);
        GC.Collect();
    }
}
