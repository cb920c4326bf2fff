using Microsoft.AspNetCore.Builder;
using Microsoft.AspNetCore.Hosting;
using Microsoft.AspNetCore.Http;

namespace TokenSigningBench.Pbkdf2.Identity;

/// <summary>
/// Makes the reply to a refused check a 503 with Retry-After (RFC 9110, section 15.6.4), with no code in the
/// application.
/// </summary>
internal sealed class OverloadReply : IStartupFilter
{
    private const string RetryAfterSeconds = "5";

    /// <summary>
    /// The application's own exception handler lies inside our middleware, and would answer 500. Its page is kept, and
    /// only that status is corrected.
    /// </summary>
    public static void Expect(HttpContext? context)
    {
        if (context?.Response is not { HasStarted: false } response)
            return;

        response.OnStarting(() =>
        {
            if (
                response.StatusCode
                is StatusCodes.Status500InternalServerError
                    or StatusCodes.Status503ServiceUnavailable
            )
            {
                SetUnavailable(response);
            }
            return Task.CompletedTask;
        });
    }

    public Action<IApplicationBuilder> Configure(Action<IApplicationBuilder> next) => app => next(app.Use(CatchAsync));

    private static async Task CatchAsync(HttpContext context, RequestDelegate next)
    {
        try
        {
            await next(context);
        }
        catch (Pbkdf2PoolFullException) when (!context.Response.HasStarted)
        {
            context.Response.Clear();
            SetUnavailable(context.Response);
        }
    }

    private static void SetUnavailable(HttpResponse response)
    {
        response.StatusCode = StatusCodes.Status503ServiceUnavailable;
        response.Headers.TryAdd(Microsoft.Net.Http.Headers.HeaderNames.RetryAfter, RetryAfterSeconds);
    }
}
