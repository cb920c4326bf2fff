using System.Diagnostics.CodeAnalysis;

namespace TokenSigningBench.Pbkdf2.Identity;

/// <summary>
/// What the requests for one account share in this process. Accounts are spread over a fixed number of gates, so memory
/// is bounded whatever names arrive. Two accounts at one gate only take turns.
/// </summary>
[SuppressMessage("Design", "CA1001", Justification = "A gate lasts as long as the process.")]
internal sealed class AccountGate
{
    // When the failure that locks an account is saved, at most this many less one are still being checked.
    private const int ChecksAtOnce = 12;

    private static readonly AccountGate?[] Gates = new AccountGate?[4096];

    /// <summary>The places of the checks that are running, or whose failure is not yet saved.</summary>
    public SemaphoreSlim Checks { get; } = new(ChecksAtOnce);

    /// <summary>Lets one request at a time change the count of failures.</summary>
    public SemaphoreSlim Saving { get; } = new(1);

    // A string's hash code differs in each process, so nobody can pick names that share a gate.
    public static AccountGate For(string userId) =>
        LazyInitializer.EnsureInitialized(
            ref Gates[(uint)userId.GetHashCode(StringComparison.Ordinal) % Gates.Length],
            () => new()
        );
}
