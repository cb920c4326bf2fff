using System.Security.Claims;

namespace OpenIddictApp;

/// <summary>Adds to a user's tokens, at the token endpoint.</summary>
public interface IClaimsEnricher
{
    Task EnrichAsync(ApplicationUser user, ClaimsIdentity identity);
}
