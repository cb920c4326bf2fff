using System.Security.Claims;
using Microsoft.EntityFrameworkCore;
using OpenIddict.Abstractions;

namespace OpenIddictApp.Faults;

/// <summary>A LINQ query whose subquery scans the table once for each row.</summary>
internal sealed class AuditTrail(ApplicationDbContext db) : IClaimsEnricher
{
    public const string Fault = "audit-query";

    private const string Rows = """
        INSERT INTO "AuditEvents" ("UserId", "Sequence", "Kind") SELECT "Id", i, 'sign-in' FROM "AspNetUsers", n
        """;

    public static void Add(WebApplicationBuilder builder) =>
        builder
            .Services.AddScoped<IClaimsEnricher, AuditTrail>()
            .AddSingleton(new SampleRows(Numbers.UpTo(2000) + Rows));

    public async Task EnrichAsync(ApplicationUser user, ClaimsIdentity identity) =>
        identity.SetClaim("recent_events", await CountRecentEventsAsync(user.Id));

    private async Task<long> CountRecentEventsAsync(string userId)
    {
        using var cost = Planted.Time(Fault);
        return await db
            .AuditEvents.Where(entry => entry.UserId == userId)
            .CountAsync(entry =>
                db.AuditEvents.Count(later => later.Sequence > entry.Sequence && later.Kind != "S3CR3T-LITERAL") < 10
            );
    }
}
