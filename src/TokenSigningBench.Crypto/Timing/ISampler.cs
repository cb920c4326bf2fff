using TokenSigningBench.Common.Statistics;
using TokenSigningBench.Crypto.Passwords;
using TokenSigningBench.Crypto.Signing;

namespace TokenSigningBench.Crypto.Timing;

/// <summary>The one way in which work becomes a figure. Tests invent the answer from the work's description.</summary>
public interface ISampler
{
    UnitCost Sample(Workload workload, Effort effort) => SampleTogether([workload], effort)[0];

    /// <summary>
    /// The workloads take turns, so that a slow moment falls on a few samples of each and not on all of one.
    /// </summary>
    IReadOnlyList<UnitCost> SampleTogether(IReadOnlyList<Workload> workloads, Effort effort);

    /// <summary>What the timed code runs on.</summary>
    CryptoLibrary Library => CryptoLibrary.Here;

    /// <summary>How many hashes one call of <see cref="Pbkdf2Scheme.Pooled"/> does.</summary>
    int Lanes(Pbkdf2Scheme scheme) => scheme.Lanes(scheme.PooledPath);
}

/// <summary>An operation to time, and what it is.</summary>
public sealed record Workload(Action Run)
{
    public Clock Clock { get; init; } = Clock.ThreadCpu;
    public KeySpec? Key { get; init; }
    public bool LoadsKey { get; init; }
    public HashSetting? Hash { get; init; }
    public HashImplementation? Implementation { get; init; }

    /// <summary>A short piece of the same work, for code that the JIT must optimise before it is timed.</summary>
    public Action? WarmUp { get; init; }

    /// <summary>
    /// A long call is seldom undisturbed throughout. Where its time is in proportion to a count, pieces are timed too.
    /// </summary>
    public Piece? Piece { get; init; }

    /// <summary>Its slow samples are its own, as when it retries at random.</summary>
    public bool Varies { get; init; }
}

/// <param name="InWhole">How many such pieces make the whole operation.</param>
public sealed record Piece(Action Run, double InWhole);

/// <summary>
/// Sampling goes on for <paramref name="Ms"/>, and then up to <paramref name="Calls"/> unless that passes
/// <paramref name="MostMs"/>.
/// </summary>
public sealed record Effort(double Ms, int Calls, double MostMs = double.MaxValue)
{
    /// <summary>The other cores work meanwhile, as they do at a peak.</summary>
    public bool KeepsCoresBusy { get; init; }

    /// <summary>For a command that times many things and answers in a second or two.</summary>
    public static Effort Brief { get; } = new(100, Calls: 3, MostMs: 400);

    /// <summary>For a figure that cores are counted from.</summary>
    public static Effort Sustained { get; } = new(1000, Calls: 1) { KeepsCoresBusy = true };

    /// <summary>
    /// For the password hash, which is most of a login: long enough to see a shared host's slow and fast moments.
    /// </summary>
    public static Effort Patient { get; } = new(4000, Calls: 1) { KeepsCoresBusy = true };

    public static Effort Exactly(int calls) => new(0, calls);
}
