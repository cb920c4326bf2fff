using System.Threading.RateLimiting;
using Microsoft.AspNetCore.Identity;
using Microsoft.AspNetCore.RateLimiting;

namespace IdentityApp.Faults;

/// <summary>Everyday faults. With <c>--Cured=true</c>, each has the fix that tsb prints for it.</summary>
internal static class FaultCatalogue
{
    public static Dictionary<string, Action<WebApplicationBuilder>> All { get; } =
        new()
        {
            ["sales-reports"] = builder => builder.Services.AddHostedService<SalesReports>(),
            ["row-lock"] = builder =>
                builder.Services.AddHostedService<NightlyImport>().AddScoped<ISignInStep, LastSeen>(),
            ["blocking-sink"] = builder =>
                builder.Services.AddSingleton<ILoggerProvider, AuditSink>().AddScoped<ISignInStep, AuditStep>(),
            ["parse-by-catching"] = Step<Preferences>,
            ["rate-limiter"] = builder =>
                builder.Services.Configure<RateLimiterOptions>(options =>
                    Limit(options, builder.Configuration.IsCured())
                ),
            ["slow-connect"] = builder =>
                builder.Services.AddSingleton(RemoteParties.Instance).AddSingleton<ISignInStep, GeoClient>(),
            ["points"] = Step<PointsClient>,
            ["second-factor"] = builder =>
                builder
                    .Services.AddSingleton(RemoteParties.Instance)
                    .Configure<IdentityOptions>(options =>
                        options.Tokens.ProviderMap[TokenOptions.DefaultAuthenticatorProvider] = new(
                            typeof(SlowAuthenticator)
                        )
                    )
                    .AddTransient<SlowAuthenticator>(),
            ["redis"] = Step<BasketCache>,
            ["ldap"] = Step<StaffDirectory>,
            ["mail"] = Step<WelcomeMail>,
            ["mysql-query"] = Step<LegacyOrders>,
            ["sql-server"] = Step<Warehouse>,
            ["sql-connect"] = Step<Stockroom>,
            ["file-read"] = Step<Blocklist>,
            ["two-queries"] = builder => Step<Balance>(builder.WithLedger()),
            ["abandoned-query"] = builder => Step<Reminders>(builder.WithLedger()),
        };

    public static bool IsCured(this IConfiguration settings) => settings.GetValue<bool>("Cured");

    private static void Step<TStep>(WebApplicationBuilder builder)
        where TStep : class, ISignInStep => builder.Services.AddSingleton<ISignInStep, TStep>();

    private static WebApplicationBuilder WithLedger(this WebApplicationBuilder builder)
    {
        builder.Services.AddSingleton<Ledger>();
        return builder;
    }

    private static void Limit(RateLimiterOptions options, bool isCured) =>
        options.GlobalLimiter = PartitionedRateLimiter.Create<HttpContext, int>(_ =>
            RateLimitPartition.GetFixedWindowLimiter(
                0,
                _ =>
                    new()
                    {
                        PermitLimit = isCured ? 1000 : 1,
                        Window = TimeSpan.FromMilliseconds(200),
                        QueueLimit = 100,
                    }
            )
        );
}
