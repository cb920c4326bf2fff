using Microsoft.AspNetCore.Http;
using Microsoft.AspNetCore.Identity;
using Microsoft.Extensions.Options;

namespace TokenSigningBench.Pbkdf2.Identity;

/// <summary>
/// A <see cref="FastPasswordHasher{TUser}"/> whose asynchronous checks share a <see cref="Pbkdf2Pool"/>.
/// </summary>
/// <typeparam name="TUser">The application's user type.</typeparam>
/// <param name="pool">The process's pool.</param>
/// <param name="optionsAccessor">The compatibility mode and iteration count; Identity's defaults if null.</param>
/// <param name="http">Gives the request, whose check leaves the queue when its client has gone.</param>
public sealed class PooledPasswordHasher<TUser>(
    Pbkdf2Pool pool,
    IOptions<PasswordHasherOptions>? optionsAccessor = null,
    IHttpContextAccessor? http = null
) : IAsyncPasswordHasher<TUser>
    where TUser : class
{
    private readonly FastPasswordHasher<TUser> _single = new(optionsAccessor);

    /// <inheritdoc/>
    public string HashPassword(TUser user, string password) => _single.HashPassword(user, password);

    /// <inheritdoc/>
    public PasswordVerificationResult VerifyHashedPassword(
        TUser user,
        string hashedPassword,
        string providedPassword
    ) => _single.VerifyHashedPassword(user, hashedPassword, providedPassword);

    /// <inheritdoc/>
    /// <exception cref="Pbkdf2PoolFullException">
    /// The pool is full. That is no verdict, so it counts toward no lockout.
    /// </exception>
    public async Task<PasswordVerificationResult> VerifyHashedPasswordAsync(
        TUser user,
        string hashedPassword,
        string providedPassword,
        CancellationToken cancellationToken = default
    )
    {
        ArgumentNullException.ThrowIfNull(hashedPassword);
        ArgumentNullException.ThrowIfNull(providedPassword);

        return StoredHash.Read(Convert.FromBase64String(hashedPassword)) is { } hash
            ? await VerifyAsync(hash, providedPassword, cancellationToken)
            : PasswordVerificationResult.Failed;
    }

    /// <summary>
    /// Does the work of a check in the same queue, so that an unknown user takes as long and is refused as often.
    /// </summary>
    /// <param name="providedPassword">The password that was given for the unknown user.</param>
    /// <param name="cancellationToken">Abandons the check.</param>
    /// <exception cref="Pbkdf2PoolFullException">The pool is full.</exception>
    public Task VerifyDecoyAsync(string providedPassword, CancellationToken cancellationToken = default)
    {
        ArgumentNullException.ThrowIfNull(providedPassword);
        return VerifyAsync(_single.NewHash(), providedPassword, cancellationToken);
    }

    internal Task WaitForTurnAsync()
    {
        var usual = _single.NewHash();
        return InQueueAsync(
            cancellation => pool.WaitForTurnAsync(usual.Iterations, usual.Algorithm, cancellation),
            default
        );
    }

    private async Task<PasswordVerificationResult> VerifyAsync(
        StoredHash hash,
        string password,
        CancellationToken cancellationToken
    )
    {
        byte[] derived = [];
        async Task DeriveAsync(CancellationToken cancellation) =>
            derived = await pool.DeriveAsync(
                password,
                hash.Salt,
                hash.Iterations,
                hash.Algorithm,
                hash.Subkey.Length,
                cancellation
            );

        try
        {
            await InQueueAsync(DeriveAsync, cancellationToken);
            return _single.Judge(hash, derived);
        }
        catch (Exception error) when (hash.IsMismatch(error))
        {
            return PasswordVerificationResult.Failed;
        }
    }

    private async Task InQueueAsync(Func<CancellationToken, Task> wait, CancellationToken cancellationToken)
    {
        using var either = CancellationTokenSource.CreateLinkedTokenSource(
            cancellationToken,
            http?.HttpContext?.RequestAborted ?? default
        );
        try
        {
            await wait(either.Token);
        }
        catch (Pbkdf2PoolFullException)
        {
            OverloadReply.Expect(http?.HttpContext);
            throw;
        }
    }
}
