using System.Runtime.CompilerServices;
using Microsoft.AspNetCore.Http;

namespace TokenSigningBench.Pbkdf2.Identity;

/// <summary>Tells a login from the other requests that look up a user by name.</summary>
internal static class LoginEndpoints
{
    private static readonly ConditionalWeakTable<Endpoint, object?> CheckedPasswords = [];

    public static void NoteCheck(HttpContext? context)
    {
        if (context?.GetEndpoint() is { } endpoint)
            CheckedPasswords.TryAdd(endpoint, null);
    }

    /// <summary>
    /// Identity's page and its API both end in /login. Any other endpoint is known once it has checked a password.
    /// </summary>
    public static bool IsLogin(HttpContext? context) =>
        context?.GetEndpoint() is { } endpoint
        && (
            CheckedPasswords.TryGetValue(endpoint, out _)
            || $"{context.Request.Path}".TrimEnd('/').EndsWith("/login", StringComparison.OrdinalIgnoreCase)
        );
}
