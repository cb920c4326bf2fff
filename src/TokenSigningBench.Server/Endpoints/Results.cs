using System.Security.Claims;
using Microsoft.AspNetCore.Http;
using OpenIddict.Abstractions;
using OpenIddict.Server.AspNetCore;
using static OpenIddict.Abstractions.OpenIddictConstants;

namespace TokenSigningBench.Server.Endpoints;

/// <summary>The answers that OpenIddict turns into protocol responses.</summary>
internal static class Results
{
    public const string Scheme = OpenIddictServerAspNetCoreDefaults.AuthenticationScheme;

    /// <summary>
    /// The demo API is every token's audience, so that it may introspect them. A client may introspect its own.
    /// </summary>
    public static ClaimsIdentity Identity(string subject, OpenIddictRequest request) =>
        new ClaimsIdentity(Scheme)
            .SetClaim(Claims.Subject, subject)
            .SetScopes(request.GetScopes())
            .SetResources(Population.DemoApi);

    public static IResult Issue(ClaimsPrincipal principal) =>
        TypedResults.SignIn(principal, authenticationScheme: Scheme);

    public static IResult Refuse(string error, string description) =>
        TypedResults.Forbid(
            new(
                new Dictionary<string, string?>
                {
                    [OpenIddictServerAspNetCoreConstants.Properties.Error] = error,
                    [OpenIddictServerAspNetCoreConstants.Properties.ErrorDescription] = description,
                }
            ),
            [Scheme]
        );
}
