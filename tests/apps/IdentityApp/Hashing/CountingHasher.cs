using Microsoft.AspNetCore.Identity;
using TokenSigningBench.Pbkdf2.Identity;

namespace IdentityApp.Hashing;

/// <summary>An application's own hasher that has joined the pool. It counts the checks.</summary>
internal sealed class CountingHasher(PooledPasswordHasher<IdentityUser> pooled) : IAsyncPasswordHasher<IdentityUser>
{
    private static int _waiting;
    private static int _checked;

    public static int Waiting => _waiting;

    public static int Checked => _checked;

    public string HashPassword(IdentityUser user, string password) => pooled.HashPassword(user, password);

    public PasswordVerificationResult VerifyHashedPassword(
        IdentityUser user,
        string hashedPassword,
        string providedPassword
    ) => throw new InvalidOperationException("The check went round the pool.");

    public async Task<PasswordVerificationResult> VerifyHashedPasswordAsync(
        IdentityUser user,
        string hashedPassword,
        string providedPassword,
        CancellationToken cancellationToken = default
    )
    {
        Interlocked.Increment(ref _waiting);
        try
        {
            var verdict = await pooled.VerifyHashedPasswordAsync(
                user,
                hashedPassword,
                providedPassword,
                cancellationToken
            );
            Interlocked.Increment(ref _checked);
            return verdict;
        }
        finally
        {
            Interlocked.Decrement(ref _waiting);
        }
    }
}
