namespace Apps.Shared;

/// <summary>
/// Faults of a server's surroundings, which <c>POST /break/NAME</c> switches on, and <c>/break/none</c> off.
/// </summary>
internal sealed class Breakage(IHttpContextAccessor requests) : TimeProvider
{
    public string Name { get; set; } = "none";

    // As if another node, whose clock is ahead, answered at the token endpoint.
    public override DateTimeOffset GetUtcNow() =>
        base.GetUtcNow().AddMinutes(Name == "clock" && requests.HttpContext?.Request.Path == "/connect/token" ? 20 : 0);
}

internal static class Breakages
{
    public static void AddBreakage(this WebApplicationBuilder builder)
    {
        if (builder.Configuration.GetValue<bool>("Breakable"))
            builder.Services.AddHttpContextAccessor().AddSingleton<TimeProvider, Breakage>();
    }

    public static void UseBreakage(this WebApplication app)
    {
        if (app.Services.GetService<TimeProvider>() is not Breakage breakage)
            return;

        app.MapPost("/break/{name}", (string name) => breakage.Name = name);
        app.MapPost("/stand/{place}/{threads:int}", StandingThreads.Start);
        app.Use(
            async (context, next) =>
            {
                if (breakage.Name == "block" && context.Request.Path == "/login")
                    StandingThreads.AtSemaphore();
                else if (breakage.Name == "await" && context.Request.Path == "/login")
                    await Task.Delay(TimeSpan.FromMinutes(1));

                // As a proxy or a cache does that does not pass cookies on.
                if (breakage.Name == "cookie")
                    context.Request.Headers.Remove("Cookie");

                await next(context);
            }
        );
    }
}
