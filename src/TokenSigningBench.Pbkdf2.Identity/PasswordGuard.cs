using Microsoft.AspNetCore.Http;
using Microsoft.AspNetCore.Identity;
using Microsoft.Extensions.DependencyInjection;

namespace TokenSigningBench.Pbkdf2.Identity;

/// <summary>
/// Keeps lockout while many checks of one account wait for the pool. Each of those requests read the user before any
/// failure was saved, so alone each would find it unlocked, and all but one would fail to save their failure.
/// Each user manager has its own, and calls it as <see cref="PooledUserManager{TUser}"/> does.
/// </summary>
/// <typeparam name="TUser">The application's user type.</typeparam>
public class PasswordGuard<TUser> : IDisposable
    where TUser : class
{
    private readonly IServiceProvider? _services;
    private readonly LockoutState<TUser> _lockout;
    private HeldPlace? _place;
    private bool _hasChecked;

    /// <summary>Creates a guard. That must be done before its manager reads a user.</summary>
    /// <param name="services">The request's services. As for Identity's manager, a unit test may give null.</param>
    public PasswordGuard(IServiceProvider? services)
    {
        _services = services;
        _lockout = new(WithNewStoreAsync);
    }

    private HttpContext? Request => _services?.GetService<IHttpContextAccessor>()?.HttpContext;

    /// <summary>
    /// Checks a password in its turn. It is not checked if the account has been locked since the user was read.
    /// </summary>
    /// <param name="hasher">The manager's hasher.</param>
    /// <param name="store">The manager's store.</param>
    /// <param name="user">The user whose password it is.</param>
    /// <param name="password">The password to check.</param>
    /// <exception cref="Pbkdf2PoolFullException">
    /// Its turn did not come in time. That is no verdict, and no failed login.
    /// </exception>
    public async Task<PasswordVerificationResult> VerifyPasswordAsync(
        IPasswordHasher<TUser> hasher,
        IUserPasswordStore<TUser> store,
        TUser user,
        string password
    )
    {
        ArgumentNullException.ThrowIfNull(hasher);
        ArgumentNullException.ThrowIfNull(store);
        Hold(null);
        _hasChecked = true;
        LoginEndpoints.NoteCheck(Request);
        if (await store.GetPasswordHashAsync(user, default) is not { } hash)
        {
            await WaitForTurnAsync();
            return PasswordVerificationResult.Failed;
        }

        async Task<PasswordVerificationResult> CheckAsync() =>
            hasher is IAsyncPasswordHasher<TUser> pooled
                ? await pooled.VerifyHashedPasswordAsync(user, hash, password)
                : hasher.VerifyHashedPassword(user, hash, password);

        return store is IUserLockoutStore<TUser> lockouts && await lockouts.GetLockoutEnabledAsync(user, default)
            ? await CheckAtGateAsync(lockouts, user, CheckAsync)
            : await CheckAsync();
    }

    /// <summary>
    /// Counts a failure as Identity does, also if this copy of the user is out of date or the client has gone.
    /// </summary>
    /// <param name="store">The manager's store.</param>
    /// <param name="options">The manager's lockout options.</param>
    /// <param name="user">The user who failed.</param>
    /// <param name="managersOwn">
    /// The manager's <c>base.AccessFailedAsync</c>. Without it the user goes straight to the store.
    /// </param>
    public async Task<IdentityResult> AccessFailedAsync(
        IUserStore<TUser> store,
        LockoutOptions options,
        TUser user,
        Func<TUser, Task<IdentityResult>>? managersOwn = null
    )
    {
        ArgumentNullException.ThrowIfNull(options);
        ArgumentNullException.ThrowIfNull(user);
        using var place = Interlocked.Exchange(ref _place, null);
        place?.KeepUntilDisposed();
        Task<IdentityResult> SaveOwnAsync() => managersOwn?.Invoke(user) ?? CountAsync(WithLockout(store), user);
        return FoundLockedOut(user)
            ? IdentityResult.Success
            : await _lockout.SaveAsync(WithLockout(store), user, SaveOwnAsync, CountAsync, mustBeSaved: true);

        async Task<IdentityResult> CountAsync(IUserLockoutStore<TUser> lockouts, TUser current)
        {
            if (await lockouts.IncrementAccessFailedCountAsync(current, default) >= options.MaxFailedAccessAttempts)
            {
                await lockouts.SetLockoutEndDateAsync(
                    current,
                    DateTimeOffset.UtcNow + options.DefaultLockoutTimeSpan,
                    default
                );
                await lockouts.ResetAccessFailedCountAsync(current, default);
            }

            return await lockouts.UpdateAsync(current, default);
        }
    }

    /// <summary>Clears the count of failures as Identity does, also if this copy of the user is out of date.</summary>
    /// <param name="store">The manager's store.</param>
    /// <param name="user">The user who succeeded.</param>
    /// <param name="managersOwn">
    /// The manager's <c>base.ResetAccessFailedCountAsync</c>. Without it the user goes straight to the store.
    /// </param>
    /// <returns>
    /// A failure if the account has been locked or saved elsewhere meanwhile, which makes Identity refuse the login.
    /// </returns>
    public async Task<IdentityResult> ResetAccessFailedCountAsync(
        IUserStore<TUser> store,
        TUser user,
        Func<TUser, Task<IdentityResult>>? managersOwn = null
    )
    {
        ArgumentNullException.ThrowIfNull(user);
        if (await WithLockout(store).GetAccessFailedCountAsync(user, default) == 0)
            return IdentityResult.Success;

        Task<IdentityResult> SaveOwnAsync() => managersOwn?.Invoke(user) ?? ResetAsync(WithLockout(store), user);
        var result = await _lockout.SaveAsync(WithLockout(store), user, SaveOwnAsync, ResetAsync, mustBeSaved: false);
        return FoundLockedOut(user) ? LockoutState<TUser>.NotSaved : result;

        static async Task<IdentityResult> ResetAsync(IUserLockoutStore<TUser> lockouts, TUser current)
        {
            var hasFailures = await lockouts.GetAccessFailedCountAsync(current, default) > 0;
            await lockouts.ResetAccessFailedCountAsync(current, default);
            return hasFailures ? await lockouts.UpdateAsync(current, default) : IdentityResult.Success;
        }
    }

    /// <summary>Whether the account was found to be locked, after this copy of the user was read.</summary>
    /// <param name="user">The user that was checked.</param>
    public bool FoundLockedOut(TUser user) => _lockout.FoundLockedOut(user);

    /// <summary>
    /// Makes a login with an unknown name wait for the pool as a known one would, so that overload refuses both alike.
    /// </summary>
    /// <returns>Null, for the manager to return.</returns>
    /// <exception cref="Pbkdf2PoolFullException">Its turn did not come in time.</exception>
    public async Task<TUser?> UnknownNameAsync()
    {
        if (!_hasChecked && LoginEndpoints.IsLogin(Request))
            await WaitForTurnAsync();
        return null;
    }

    /// <inheritdoc/>
    public void Dispose()
    {
        Hold(null);
        GC.SuppressFinalize(this);
    }

    /// <summary>
    /// Runs work with a store that has read nothing yet. Override it if such a store needs more than a new scope of
    /// services, such as the request's tenant or a unit of work of its own.
    /// </summary>
    /// <param name="work">Reads the user again, and may save it.</param>
    protected virtual async Task WithNewStoreAsync(Func<IUserStore<TUser>, Task> work)
    {
        ArgumentNullException.ThrowIfNull(work);
        if (_services is null)
            return;

        await using var scope = _services.CreateAsyncScope();
        await work(scope.ServiceProvider.GetRequiredService<IUserStore<TUser>>());
    }

    private static IUserLockoutStore<TUser> WithLockout(IUserStore<TUser> store) =>
        store as IUserLockoutStore<TUser>
        ?? throw new NotSupportedException("Store does not implement IUserLockoutStore<TUser>.");

    private async Task<PasswordVerificationResult> CheckAtGateAsync(
        IUserLockoutStore<TUser> store,
        TUser user,
        Func<Task<PasswordVerificationResult>> check
    )
    {
        var gate = AccountGate.For(await store.GetUserIdAsync(user, default));
        var maxWait = _services?.GetService<Pbkdf2Pool>()?.MaxWait ?? Timeout.InfiniteTimeSpan;
        if (!await gate.Checks.WaitAsync(maxWait, Request?.RequestAborted ?? default))
            throw Refusal($"Other checks of the same account took over {maxWait.TotalSeconds} s. Try again later.");

        PasswordVerificationResult? verdict = null;
        try
        {
            // A guess that could not be counted is not checked. The client's next try reads the user anew.
            if (!await _lockout.RefreshAsync(store, user))
            {
                throw Refusal(
                    "The account has changed, and a new store does not find it. "
                        + "Override PasswordGuard.WithNewStoreAsync."
                );
            }
            if (FoundLockedOut(user))
                return PasswordVerificationResult.Failed;

            verdict = await check();
            return verdict.Value;
        }
        finally
        {
            if (verdict == PasswordVerificationResult.Failed)
                Hold(new(gate.Checks));
            else
                gate.Checks.Release();
        }
    }

    private void Hold(HeldPlace? place) => Interlocked.Exchange(ref _place, place)?.Dispose();

    private Task WaitForTurnAsync() =>
        _services?.GetService<PooledPasswordHasher<TUser>>()?.WaitForTurnAsync() ?? Task.CompletedTask;

    private Pbkdf2PoolFullException Refusal(string message)
    {
        OverloadReply.Expect(Request);
        return new(message);
    }
}
