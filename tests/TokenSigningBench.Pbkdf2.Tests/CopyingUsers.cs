using Microsoft.AspNetCore.Identity;

namespace TokenSigningBench.Pbkdf2.Tests;

/// <summary>
/// A store of one user with no concurrency check, as many hand-written ones are. Each read gives a copy.
/// </summary>
internal sealed class CopyingUsers(CopyingUsers.Table table)
    : IUserPasswordStore<IdentityUser>,
        IUserLockoutStore<IdentityUser>
{
    public Task<IdentityUser?> FindByIdAsync(string userId, CancellationToken token) =>
        Task.FromResult<IdentityUser?>(Copy(table.Row));

    public Task<IdentityResult> UpdateAsync(IdentityUser user, CancellationToken token)
    {
        token.ThrowIfCancellationRequested();
        table.Row = Copy(user);
        return Task.FromResult(IdentityResult.Success);
    }

    public Task<string> GetUserIdAsync(IdentityUser user, CancellationToken token) => Task.FromResult(user.Id);

    public Task<string?> GetPasswordHashAsync(IdentityUser user, CancellationToken token) =>
        Task.FromResult(user.PasswordHash);

    public Task<bool> GetLockoutEnabledAsync(IdentityUser user, CancellationToken token) => Task.FromResult(true);

    public Task<DateTimeOffset?> GetLockoutEndDateAsync(IdentityUser user, CancellationToken token) =>
        Task.FromResult(user.LockoutEnd);

    public Task SetLockoutEndDateAsync(IdentityUser user, DateTimeOffset? end, CancellationToken token) =>
        Task.FromResult(user.LockoutEnd = end);

    public Task<int> GetAccessFailedCountAsync(IdentityUser user, CancellationToken token) =>
        Task.FromResult(user.AccessFailedCount);

    public Task<int> IncrementAccessFailedCountAsync(IdentityUser user, CancellationToken token) =>
        Task.FromResult(++user.AccessFailedCount);

    public Task ResetAccessFailedCountAsync(IdentityUser user, CancellationToken token) =>
        Task.FromResult(user.AccessFailedCount = 0);

    public Task SetLockoutEnabledAsync(IdentityUser user, bool enabled, CancellationToken token) =>
        throw new NotSupportedException();

    public Task SetPasswordHashAsync(IdentityUser user, string? hash, CancellationToken token) =>
        throw new NotSupportedException();

    public Task<bool> HasPasswordAsync(IdentityUser user, CancellationToken token) => throw new NotSupportedException();

    public Task<string?> GetUserNameAsync(IdentityUser user, CancellationToken token) =>
        Task.FromResult<string?>("alice");

    public Task SetUserNameAsync(IdentityUser user, string? name, CancellationToken token) =>
        throw new NotSupportedException();

    public Task<string?> GetNormalizedUserNameAsync(IdentityUser user, CancellationToken token) =>
        throw new NotSupportedException();

    public Task SetNormalizedUserNameAsync(IdentityUser user, string? name, CancellationToken token) =>
        Task.CompletedTask;

    public Task<IdentityResult> CreateAsync(IdentityUser user, CancellationToken token) =>
        throw new NotSupportedException();

    public Task<IdentityResult> DeleteAsync(IdentityUser user, CancellationToken token) =>
        throw new NotSupportedException();

    public Task<IdentityUser?> FindByNameAsync(string name, CancellationToken token) =>
        Task.FromResult<IdentityUser?>(null);

    public void Dispose() { }

    private static IdentityUser Copy(IdentityUser user) =>
        new()
        {
            Id = user.Id,
            PasswordHash = user.PasswordHash,
            AccessFailedCount = user.AccessFailedCount,
            LockoutEnd = user.LockoutEnd,
        };

    public sealed class Table
    {
        public IdentityUser Row { get; set; } = new();
    }
}
