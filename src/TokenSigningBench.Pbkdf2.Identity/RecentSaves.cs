using Microsoft.Extensions.Caching.Memory;

namespace TokenSigningBench.Pbkdf2.Identity;

/// <summary>An account, told from another tenant's with the same id by its salted hash.</summary>
internal sealed record Account(string Id, string? Hash);

/// <summary>
/// When this process last saved each account's failures. The lockout itself is always read from the store.
/// </summary>
internal static class RecentSaves
{
    // Far longer than a request keeps its copy of a user.
    private static readonly TimeSpan Remembered = TimeSpan.FromMinutes(10);

    private static readonly MemoryCache Latest = new(new MemoryCacheOptions());
    private static long s_count;

    /// <summary>How many saves there have been of all accounts, which serves as their clock.</summary>
    public static long Count => Volatile.Read(ref s_count);

    /// <summary>Whether a user that was read at that value of <see cref="Count"/> is out of date.</summary>
    public static bool Since(long count, Account account) => Latest.Get<long>(account) > count;

    public static void Add(Account account) => Latest.Set(account, Interlocked.Increment(ref s_count), Remembered);
}
