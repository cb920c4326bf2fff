using Microsoft.AspNetCore.Identity;
using Microsoft.AspNetCore.Mvc;
using Microsoft.AspNetCore.Mvc.Filters;

namespace OpenIddictApp.Faults;

/// <summary>
/// OWASP's iteration count for SHA-1, given to Identity's SHA-512 hasher. The filter only times the posted form.
/// </summary>
internal sealed class HardenedPasswords : IPageFilter
{
    public const string Fault = "identity-iterations";

    public static void Add(WebApplicationBuilder builder)
    {
        builder.Services.Configure<PasswordHasherOptions>(hasher => hasher.IterationCount = 1_200_000);
        builder.Services.Configure<MvcOptions>(mvc => mvc.Filters.Add(new HardenedPasswords()));
    }

    public void OnPageHandlerSelected(PageHandlerSelectedContext context) { }

    public void OnPageHandlerExecuting(PageHandlerExecutingContext context) =>
        context.HttpContext.Items[Fault] = Planted.Time(Fault);

    public void OnPageHandlerExecuted(PageHandlerExecutedContext context) =>
        (context.HttpContext.Items[Fault] as IDisposable)?.Dispose();
}
