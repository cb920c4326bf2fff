using Microsoft.AspNetCore.Identity.EntityFrameworkCore;
using Microsoft.EntityFrameworkCore;

namespace OpenIddictApp;

public sealed class ApplicationDbContext(DbContextOptions<ApplicationDbContext> options)
    : IdentityDbContext<ApplicationUser>(options)
{
    public DbSet<AuditEvent> AuditEvents => Set<AuditEvent>();
    public DbSet<Membership> Memberships => Set<Membership>();
    public DbSet<GroupGrant> GroupGrants => Set<GroupGrant>();
}

public sealed record AuditEvent(int Id, string UserId, int Sequence, string Kind);

public sealed record Membership(int Id, string UserId, int GroupNumber);

public sealed record GroupGrant(int Id, int GroupNumber, string Name);
