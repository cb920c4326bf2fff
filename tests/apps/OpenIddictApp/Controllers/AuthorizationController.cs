using System.Security.Claims;
using Microsoft.AspNetCore;
using Microsoft.AspNetCore.Authentication;
using Microsoft.AspNetCore.Authorization;
using Microsoft.AspNetCore.Identity;
using Microsoft.AspNetCore.Mvc;
using Microsoft.IdentityModel.Tokens;
using OpenIddict.Abstractions;
using OpenIddict.Server.AspNetCore;
using static OpenIddict.Abstractions.OpenIddictConstants;

namespace OpenIddictApp.Controllers;

public sealed class AuthorizationController(
    UserManager<ApplicationUser> users,
    SignInManager<ApplicationUser> signIn,
    IEnumerable<IClaimsEnricher> enrichers
) : Controller
{
    private const string Scheme = OpenIddictServerAspNetCoreDefaults.AuthenticationScheme;

    private OpenIddictRequest OpenIdRequest =>
        HttpContext.GetOpenIddictServerRequest()
        ?? throw new InvalidOperationException("This is not an OpenID Connect request.");

    [Authorize, HttpGet("~/connect/authorize")]
    public async Task<IActionResult> Authorize()
    {
        var user = await users.GetUserAsync(User);
        return user is null ? Challenge() : await IssueAsync(user, NewIdentity().SetScopes(OpenIdRequest.GetScopes()));
    }

    [HttpPost("~/connect/token")]
    public async Task<IActionResult> Exchange()
    {
        if (OpenIdRequest.IsClientCredentialsGrantType())
        {
            var client = NewIdentity()
                .SetClaim(Claims.Subject, OpenIdRequest.ClientId)
                .SetScopes(OpenIdRequest.GetScopes());
            return SignIn(new ClaimsPrincipal(client), Scheme);
        }

        var granted = (await HttpContext.AuthenticateAsync(Scheme)).Principal;
        var user = await FindAsync(granted);
        if (user is null || !await signIn.CanSignInAsync(user))
            return Forbid(Scheme);

        var identity = NewIdentity(granted?.Claims);
        foreach (var enricher in enrichers)
            await enricher.EnrichAsync(user, identity);
        return await IssueAsync(user, identity);
    }

    [Authorize(AuthenticationSchemes = Scheme), HttpGet("~/connect/userinfo"), HttpPost("~/connect/userinfo")]
    public async Task<IActionResult> UserInfo()
    {
        var user = await FindAsync(User);
        return user is null ? Challenge(Scheme) : Ok(new { sub = user.Id, name = user.DisplayName });
    }

    private static ClaimsIdentity NewIdentity(IEnumerable<Claim>? claims = null) =>
        new(claims, TokenValidationParameters.DefaultAuthenticationType, Claims.Name, Claims.Role);

    private async Task<ApplicationUser?> FindAsync(ClaimsPrincipal? principal) =>
        principal?.GetClaim(Claims.Subject) is { } id ? await users.FindByIdAsync(id) : null;

    private async Task<IActionResult> IssueAsync(ApplicationUser user, ClaimsIdentity identity)
    {
        identity
            .SetClaim(Claims.Subject, user.Id)
            .SetClaim(Claims.Name, user.DisplayName)
            .SetClaims(Claims.Role, [.. await users.GetRolesAsync(user)])
            .SetDestinations(_ => [Destinations.AccessToken, Destinations.IdentityToken]);
        return SignIn(new ClaimsPrincipal(identity), Scheme);
    }
}
