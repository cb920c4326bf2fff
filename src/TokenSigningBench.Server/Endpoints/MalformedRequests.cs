using Microsoft.AspNetCore.Http;
using Microsoft.AspNetCore.Http.Extensions;

namespace TokenSigningBench.Server.Endpoints;

/// <summary>
/// Answers 400 to a request whose address or form cannot be read. OpenIddict and the antiforgery check would throw.
/// </summary>
internal static class MalformedRequests
{
    public static async Task RefuseAsync(HttpContext context, RequestDelegate next)
    {
        if (await IsWellFormedAsync(context.Request))
            await next(context);
        else
            context.Response.StatusCode = StatusCodes.Status400BadRequest;
    }

    private static async Task<bool> IsWellFormedAsync(HttpRequest request)
    {
        try
        {
            // The form is kept, so this is not read twice.
            if (request.HasFormContentType)
                await request.ReadFormAsync(request.HttpContext.RequestAborted);
            return Uri.TryCreate(request.GetEncodedUrl(), UriKind.Absolute, out _);
        }
        catch (Exception error)
            when (error
                    is InvalidDataException
                        or IOException
                        or NotSupportedException
                        or InvalidOperationException
                        or ArgumentException
            )
        {
            return false;
        }
    }
}
