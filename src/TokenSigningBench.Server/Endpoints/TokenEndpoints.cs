using Microsoft.AspNetCore;
using Microsoft.AspNetCore.Authentication;
using Microsoft.AspNetCore.Builder;
using Microsoft.AspNetCore.Http;
using Microsoft.AspNetCore.Routing;
using OpenIddict.Abstractions;
using static OpenIddict.Abstractions.OpenIddictConstants;

namespace TokenSigningBench.Server.Endpoints;

/// <summary>
/// Token and userinfo. OpenIddict has checked the client and the presented token, and answers introspection by itself.
/// </summary>
internal static class TokenEndpoints
{
    public static void MapTokens(this IEndpointRouteBuilder routes)
    {
        routes.MapPost("/connect/token", (Delegate)TokenAsync);
        routes.MapMethods("/connect/userinfo", [HttpMethods.Get, HttpMethods.Post], (Delegate)UserInfoAsync);
    }

    private static async Task<IResult> TokenAsync(HttpContext context)
    {
        var request = context.GetOpenIddictServerRequest()!;
        return Results.Issue(
            request.IsClientCredentialsGrantType()
                ? new(Results.Identity(request.ClientId!, request))
                : (await context.AuthenticateAsync(Results.Scheme)).Principal!
        );
    }

    private static async Task<IResult> UserInfoAsync(HttpContext context)
    {
        var subject = (await context.AuthenticateAsync(Results.Scheme)).Principal!.GetClaim(Claims.Subject);
        return TypedResults.Json(
            new Dictionary<string, string?> { [Claims.Subject] = subject, [Claims.PreferredUsername] = subject }
        );
    }
}
