using System.Globalization;
using System.Security.Claims;
using Microsoft.AspNetCore;
using Microsoft.AspNetCore.Authentication;
using Microsoft.AspNetCore.Builder;
using Microsoft.AspNetCore.Http;
using Microsoft.AspNetCore.Routing;
using OpenIddict.Abstractions;
using static OpenIddict.Abstractions.OpenIddictConstants;

namespace TokenSigningBench.Server.Endpoints;

/// <summary>OpenIddict has validated the request by now. What is left is to know the user.</summary>
internal static class AuthorizeEndpoint
{
    public const string Path = "/connect/authorize";

    public static void MapAuthorize(this IEndpointRouteBuilder routes) =>
        routes.MapMethods(Path, [HttpMethods.Get, HttpMethods.Post], (Delegate)AuthorizeAsync);

    private static async Task<IResult> AuthorizeAsync(HttpContext context)
    {
        var request = context.GetOpenIddictServerRequest()!;
        var session = await context.AuthenticateAsync();
        var signedInAt = session.Properties?.IssuedUtc;
        if (
            session.Principal?.GetClaim(Claims.Subject) is { } name
            && !request.HasPromptValue(PromptValues.Login)
            && !((DateTimeOffset.UtcNow - signedInAt)?.TotalSeconds > request.MaxAge)
        )
        {
            var identity = Results.Identity(name, request);
            identity.AddClaim(
                new Claim(
                    Claims.AuthenticationTime,
                    signedInAt!.Value.ToUnixTimeSeconds().ToString(CultureInfo.InvariantCulture),
                    ClaimValueTypes.Integer64
                ).SetDestinations(Destinations.IdentityToken)
            );
            return Results.Issue(new(identity));
        }

        if (request.HasPromptValue(PromptValues.None))
            return Results.Refuse(Errors.LoginRequired, "The user is not logged in.");

        // The login that follows satisfies prompt and max_age, so they must not ask for another.
        var parameters = context.Request.HasFormContentType
            ? context.Request.Form.AsEnumerable()
            : context.Request.Query;
        return LoginPage.Show(
            context,
            QueryString
                .Create(parameters.Where(parameter => parameter.Key is not (Parameters.Prompt or Parameters.MaxAge)))
                .Value
        );
    }
}
