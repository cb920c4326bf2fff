using System.Security.Claims;

namespace IdentityServerApp;

/// <summary>Adds to a user's profile, which a login reads once, at the token endpoint.</summary>
internal interface IClaimSource
{
    Task<Claim> GetClaimAsync(Account account);
}
