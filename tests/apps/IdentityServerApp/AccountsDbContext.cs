using Microsoft.EntityFrameworkCore;

namespace IdentityServerApp;

public sealed class AccountsDbContext(DbContextOptions<AccountsDbContext> options) : DbContext(options)
{
    public DbSet<Account> Accounts => Set<Account>();
    public DbSet<RegisteredClient> Clients => Set<RegisteredClient>();
    public DbSet<ClientSetting> ClientSettings => Set<ClientSetting>();
}

[Index(nameof(UserName), IsUnique = true)]
public sealed record Account(string Id, string UserName, string PasswordHash);

/// <param name="RedirectUris">Separated by spaces.</param>
public sealed record RegisteredClient(string Id, string SecretType, string SecretHash, string RedirectUris);

public sealed record ClientSetting(int Id, string ClientId, string Name, string Value);
