using System.Security.Claims;
using Microsoft.EntityFrameworkCore;
using OpenIddict.Abstractions;

namespace OpenIddictApp.Faults;

/// <summary>One query for the user's groups, then one for each of the 60.</summary>
internal sealed class PermissionResolver(ApplicationDbContext db) : IClaimsEnricher
{
    public const string Fault = "query-per-group";

    private const string Memberships =
        """INSERT INTO "Memberships" ("UserId", "GroupNumber") SELECT "Id", i FROM "AspNetUsers", n""";
    private const string Grants =
        """INSERT INTO "GroupGrants" ("GroupNumber", "Name") SELECT i, 'area-' || (i % 7) FROM n""";

    public static void Add(WebApplicationBuilder builder) =>
        builder
            .Services.AddScoped<IClaimsEnricher, PermissionResolver>()
            .AddSingleton(new SampleRows(Numbers.UpTo(60) + Memberships))
            .AddSingleton(new SampleRows(Numbers.UpTo(100_000) + Grants));

    public async Task EnrichAsync(ApplicationUser user, ClaimsIdentity identity)
    {
        using var cost = Planted.Time(Fault);
        HashSet<string> permissions = [];
        foreach (var membership in await db.Memberships.Where(membership => membership.UserId == user.Id).ToListAsync())
        {
            var grants = db
                .GroupGrants.Where(grant => grant.GroupNumber == membership.GroupNumber)
                .OrderBy(grant => grant.Name);
            permissions.UnionWith(await grants.Select(grant => grant.Name).ToListAsync());
        }
        identity.SetClaims("permission", [.. permissions]);
    }
}
