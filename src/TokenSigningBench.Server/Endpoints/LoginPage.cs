using System.Net;
using System.Security.Claims;
using Microsoft.AspNetCore.Antiforgery;
using Microsoft.AspNetCore.Authentication;
using Microsoft.AspNetCore.Authentication.Cookies;
using Microsoft.AspNetCore.Builder;
using Microsoft.AspNetCore.Http;
using Microsoft.AspNetCore.Routing;
using Microsoft.Extensions.DependencyInjection;
using TokenSigningBench.Server.Store;
using static OpenIddict.Abstractions.OpenIddictConstants;

namespace TokenSigningBench.Server.Endpoints;

internal static class LoginPage
{
    private const string Path = "/login";

    public static void MapLogin(this IEndpointRouteBuilder routes)
    {
        routes.MapGet("/", () => TypedResults.Redirect(Path));
        routes.MapGet(Path, (HttpContext context) => Show(context, null));
        routes.MapPost(Path, LogInAsync);
    }

    /// <param name="authorizeQuery">
    /// The authorization request to resume. Only its query is carried, so the form can redirect nowhere else.
    /// </param>
    public static IResult Show(HttpContext context, string? authorizeQuery, string? error = null)
    {
        var tokens = context.RequestServices.GetRequiredService<IAntiforgery>().GetAndStoreTokens(context);
        return Page(
            $"""
            <h1>Log in</h1>
            {(error is null ? "" : $"""<p class="error" role="alert">{WebUtility.HtmlEncode(error)}</p>""")}
            <form method="post" action="{Path}">
            <input type="hidden" name="{tokens.FormFieldName}" value="{tokens.RequestToken}">
            <input type="hidden" name="request" value="{WebUtility.HtmlEncode(authorizeQuery)}">
            <label>User name <input name="username" autocomplete="username" required autofocus></label>
            <label>Password <input name="password" type="password" autocomplete="current-password" required></label>
            <button>Log in</button>
            </form>
            """
        );
    }

    private static async Task<IResult> LogInAsync(HttpContext context, IAntiforgery antiforgery, IUserDirectory users)
    {
        if (!context.Request.HasFormContentType || !await antiforgery.IsRequestValidAsync(context))
        {
            return TypedResults.Text(
                "The login form has expired. Load it again.",
                statusCode: StatusCodes.Status400BadRequest
            );
        }

        var form = context.Request.Form;
        var (name, query) = (form["username"].ToString().Trim().ToLowerInvariant(), form["request"].ToString());
        if (
            name.Any(char.IsControl)
            || !await users.CheckAsync(name, form["password"].ToString(), context.RequestAborted)
        )
        {
            return Show(context, query, "The user name or password is wrong.");
        }

        await context.SignInAsync(
            new(new ClaimsIdentity([new(Claims.Subject, name)], CookieAuthenticationDefaults.AuthenticationScheme))
        );
        return query.StartsWith('?') && query.All(letter => letter is > ' ' and <= '~')
            ? TypedResults.Redirect(AuthorizeEndpoint.Path + query)
            : Page($"<h1>Logged in as {WebUtility.HtmlEncode(name)}</h1>");
    }

    private static Microsoft.AspNetCore.Http.HttpResults.ContentHttpResult Page(string body) =>
        TypedResults.Content(
            $$"""
            <!doctype html>
            <html lang="en">
            <meta charset="utf-8">
            <meta name="viewport" content="width=device-width, initial-scale=1">
            <title>TokenSigningBench reference server</title>
            <style>
            :root { color-scheme: light dark; font: 1rem system-ui, sans-serif }
            body { max-width: 20rem; margin: 4rem auto; padding: 0 1rem }
            label, input, button { display: block; width: 100%; box-sizing: border-box; font: inherit }
            input, button { margin: .25rem 0 1rem; padding: .5rem }
            .error { color: light-dark(#b00020, #ff8a80) }
            </style>
            {{body}}
            </html>
            """,
            "text/html; charset=utf-8"
        );
}
