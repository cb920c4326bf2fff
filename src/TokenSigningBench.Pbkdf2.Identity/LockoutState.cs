using Microsoft.AspNetCore.Identity;

namespace TokenSigningBench.Pbkdf2.Identity;

/// <summary>
/// Reads and saves a user's failures and lockout as they are now, though a request's copy of the user may be out of date.
/// Nothing here is cancelled, so a guess counts even if its client has gone.
/// </summary>
/// <param name="withNewStore">Runs work with a store that has read nothing yet.</param>
internal sealed class LockoutState<TUser>(Func<Func<IUserStore<TUser>, Task>, Task> withNewStore)
    where TUser : class
{
    // In this process saves take turns, so only another node's can make one fail.
    private const int SaveAttempts = 10;

    // A request makes its user manager, and so this, before it reads a user.
    private long _readAt = AccountGate.Saves;
    private (TUser User, DateTimeOffset End)? _found;

    /// <summary>Changes a user, and says whether there is anything to save.</summary>
    public delegate Task<bool> Change(IUserLockoutStore<TUser> store, TUser user);

    public static IdentityResult NotSaved => IdentityResult.Failed(new IdentityErrorDescriber().ConcurrencyFailure());

    public bool FoundLockedOut(TUser user) => _found is var (locked, end) && ReferenceEquals(locked, user) && end > DateTimeOffset.UtcNow;

    /// <summary>Brings <see cref="FoundLockedOut"/> up to date. False if the user had to be read again, and was not found.</summary>
    public async Task<bool> RefreshAsync(AccountGate gate, IUserLockoutStore<TUser> store, TUser user)
    {
        _found = null;
        return !gate.WasSavedSince(_readAt) || await ChangeCurrentAsync(gate, store, user, (_, _) => Task.FromResult(false)) is not null;
    }

    public async Task<IdentityResult> SaveAsync(IUserLockoutStore<TUser> store, TUser user, Change change)
    {
        var gate = AccountGate.For(await store.GetUserIdAsync(user, default));
        await gate.Saving.WaitAsync();
        try
        {
            // An out-of-date copy is not saved: a store with no concurrency check would take it, and undo the lockout.
            var result = gate.WasSavedSince(_readAt) ? NotSaved : await ChangeAsync(gate, store, user, change);
            if (result.Succeeded)
                _readAt = AccountGate.Saves;

            for (var attempt = 0; attempt < SaveAttempts && result is { Succeeded: false }; attempt++)
                result = await ChangeCurrentAsync(gate, store, user, change);
            return result ?? NotSaved;
        }
        finally
        {
            gate.Saving.Release();
        }
    }

    private static async Task<IdentityResult> ChangeAsync(AccountGate gate, IUserLockoutStore<TUser> store, TUser user, Change change)
    {
        if (!await change(store, user))
            return IdentityResult.Success;

        var result = await store.UpdateAsync(user, default);
        gate.MarkSaved();
        return result;
    }

    private static async Task<DateTimeOffset> LockoutEndAsync(IUserLockoutStore<TUser> store, TUser user) =>
        await store.GetLockoutEnabledAsync(user, default) && await store.GetLockoutEndDateAsync(user, default) is { } end
            ? end
            : DateTimeOffset.MinValue;

    private static async Task<string?> HashAsync(IUserStore<TUser> store, TUser user) =>
        store is IUserPasswordStore<TUser> passwords ? await passwords.GetPasswordHashAsync(user, default) : null;

    /// <summary>Reads the user again, and changes that copy unless it is locked. Null if it was not found.</summary>
    private async Task<IdentityResult?> ChangeCurrentAsync(AccountGate gate, IUserLockoutStore<TUser> own, TUser user, Change change)
    {
        var id = await own.GetUserIdAsync(user, default);
        IdentityResult? result = null;
        await withNewStore(async newStore =>
        {
            if (newStore is not IUserLockoutStore<TUser> store || await store.FindByIdAsync(id, default) is not { } current)
                return;

            // A new scope may lack the tenant, and another tenant's user may have the same number.
            var isSameAccount = Guid.TryParse(id, out _) || await HashAsync(own, user) == await HashAsync(store, current);
            if (!isSameAccount)
                return;

            var isLocked = await LockoutEndAsync(store, current) > DateTimeOffset.UtcNow;
            result = isLocked ? IdentityResult.Success : await ChangeAsync(gate, store, current, change);
            if (result.Succeeded)
                _found = (user, await LockoutEndAsync(store, current));
        });
        return result;
    }
}
