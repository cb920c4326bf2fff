using Microsoft.AspNetCore.Identity;

namespace TokenSigningBench.Pbkdf2.Identity;

/// <summary>
/// Reads and saves a user's failures and lockout as they are now, though a request's copy of the user may be out of
/// date. Nothing here is cancelled, so a guess counts even if its client has gone.
/// </summary>
/// <param name="withNewStore">Runs work with a store that has read nothing yet.</param>
internal sealed class LockoutState<TUser>(Func<Func<IUserStore<TUser>, Task>, Task> withNewStore)
    where TUser : class
{
    // In this process saves take turns, so only another node's can make one fail.
    private const int SaveAttempts = 10;

    // A request makes its user manager, and so this, before it reads a user.
    private long _readAt = RecentSaves.Count;
    private (TUser User, DateTimeOffset End)? _found;

    /// <summary>Changes a user in a store, and saves it if there is anything to save.</summary>
    public delegate Task<IdentityResult> Change(IUserLockoutStore<TUser> store, TUser user);

    public static IdentityResult NotSaved => IdentityResult.Failed(new IdentityErrorDescriber().ConcurrencyFailure());

    public bool FoundLockedOut(TUser user) =>
        _found is var (locked, end) && ReferenceEquals(locked, user) && end > DateTimeOffset.UtcNow;

    /// <summary>
    /// Brings <see cref="FoundLockedOut"/> up to date. False if the user had to be read again, and was not found.
    /// </summary>
    public async Task<bool> RefreshAsync(IUserLockoutStore<TUser> store, TUser user)
    {
        _found = null;
        var account = await AccountAsync(store, user);
        return !RecentSaves.Since(_readAt, account)
            || await ChangeCurrentAsync(account, user, (_, _) => Task.FromResult(IdentityResult.Success)) is not null;
    }

    /// <param name="saveOwn">Makes the change to the request's own copy, as Identity does.</param>
    /// <param name="mustBeSaved">
    /// It is made to a new copy if the request's own cannot be saved. Otherwise that failure stands, as in Identity:
    /// the request's store still holds the change, and would throw at the application's next save.
    /// </param>
    public async Task<IdentityResult> SaveAsync(
        IUserLockoutStore<TUser> store,
        TUser user,
        Func<Task<IdentityResult>> saveOwn,
        Change change,
        bool mustBeSaved
    )
    {
        var account = await AccountAsync(store, user);
        var gate = AccountGate.For(account.Id);
        await gate.Saving.WaitAsync();
        try
        {
            // An out-of-date copy is not saved: a store with no concurrency check would take it, and undo the lockout.
            var isCurrent = !RecentSaves.Since(_readAt, account);
            var own = isCurrent ? await UnlessCancelledAsync(saveOwn) : NotSaved;
            if (own.Succeeded || (isCurrent && !mustBeSaved))
            {
                RecentSaves.Add(account);
                _readAt = own.Succeeded ? RecentSaves.Count : _readAt;
                return own;
            }

            IdentityResult? result = own;
            for (var attempt = 0; attempt < SaveAttempts && result is { Succeeded: false }; attempt++)
                result = await ChangeCurrentAsync(account, user, change);
            RecentSaves.Add(account);
            return result ?? own;
        }
        finally
        {
            gate.Saving.Release();
        }
    }

    // AspNetUserManager stops saving when its client has gone.
    private static async Task<IdentityResult> UnlessCancelledAsync(Func<Task<IdentityResult>> save)
    {
        try
        {
            return await save();
        }
        catch (OperationCanceledException)
        {
            return NotSaved;
        }
    }

    private static async Task<DateTimeOffset> LockoutEndAsync(IUserLockoutStore<TUser> store, TUser user) =>
        await store.GetLockoutEnabledAsync(user, default)
        && await store.GetLockoutEndDateAsync(user, default) is { } end
            ? end
            : DateTimeOffset.MinValue;

    // A GUID is one account's wherever it is found, also after its password has changed.
    private static async Task<Account> AccountAsync(IUserStore<TUser> store, TUser user)
    {
        var id = await store.GetUserIdAsync(user, default);
        var needsHash = !Guid.TryParse(id, out _);
        return new(
            id,
            needsHash && store is IUserPasswordStore<TUser> passwords
                ? await passwords.GetPasswordHashAsync(user, default)
                : null
        );
    }

    /// <summary>Reads the user again, and changes that copy unless it is locked. Null if it was not found.</summary>
    private async Task<IdentityResult?> ChangeCurrentAsync(Account account, TUser user, Change change)
    {
        IdentityResult? result = null;
        await withNewStore(async newStore =>
        {
            if (
                newStore is not IUserLockoutStore<TUser> store
                || await store.FindByIdAsync(account.Id, default) is not { } current
            )
            {
                return;
            }

            // A new scope may lack the tenant, and another tenant's user may have the same number.
            if (await AccountAsync(store, current) != account)
                return;

            var isLocked = await LockoutEndAsync(store, current) > DateTimeOffset.UtcNow;
            result = isLocked ? IdentityResult.Success : await change(store, current);
            if (result.Succeeded)
                _found = (user, await LockoutEndAsync(store, current));
        });
        return result;
    }
}
