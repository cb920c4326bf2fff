using Microsoft.EntityFrameworkCore;
using OpenIddict.EntityFrameworkCore.Models;

namespace TokenSigningBench.Server.Store;

/// <summary>OpenIddict's tables, the users, and the keys that nodes share.</summary>
internal sealed class ServerDb(DbContextOptions<ServerDb> options) : DbContext(options)
{
    public DbSet<User> Users => Set<User>();

    public DbSet<Secret> Secrets => Set<Secret>();

    protected override void OnModelCreating(ModelBuilder modelBuilder)
    {
        modelBuilder.UseOpenIddict();

        // With OpenIddict's 400 characters, its index on these columns is longer than MariaDB allows.
        modelBuilder.Entity<OpenIddictEntityFrameworkCoreToken>().Property(token => token.Subject).HasMaxLength(255);
        modelBuilder
            .Entity<OpenIddictEntityFrameworkCoreAuthorization>()
            .Property(authorization => authorization.Subject)
            .HasMaxLength(255);
        modelBuilder.Entity<User>().HasKey(user => user.Name);
        modelBuilder.Entity<Secret>().HasKey(secret => secret.Name);
    }
}

/// <param name="Name">In lower case, as Keycloak keeps it.</param>
internal sealed record User(string Name, string PasswordHash);

internal sealed record Secret(string Name, byte[] Value);
