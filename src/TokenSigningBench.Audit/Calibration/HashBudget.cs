using TokenSigningBench.Common.Text;
using TokenSigningBench.Crypto.Passwords;
using TokenSigningBench.Crypto.Servers;

namespace TokenSigningBench.Audit.Calibration;

/// <summary>What one password check may cost.</summary>
/// <param name="Cores">The cores that hash at the same time.</param>
/// <param name="Utilisation">
/// The share of those cores that hashing may take at the peak. Near 1 the queue runs away.
/// </param>
/// <param name="MemoryBytes">For all concurrent hashes together; null for RFC 9106's 64 MiB each.</param>
public sealed record HashBudget(
    double LatencyMs,
    int Cores,
    double? LoginsPerSecond = null,
    double Utilisation = HashBudget.DefaultUtilisation,
    double? MemoryBytes = null
)
{
    public const double DefaultUtilisation = 0.7;

    /// <summary>The CPU time that the login rate leaves for each hash.</summary>
    public double? RateMs => 1000 * Cores * Utilisation / LoginsPerSecond;

    public double TargetMs => Math.Min(LatencyMs, RateMs ?? LatencyMs);

    public long MemoryPerHashKiB =>
        (long)(Math.Min(MemoryBytes / Cores ?? 64 << 20, PasswordScheme.MostMemoryBytes) / 1024);

    /// <summary>
    /// Unless the memory was given, all hashes together get at most half of the server's default heap.
    /// </summary>
    public HashBudget On(ServerProfile server) =>
        MemoryBytes is null && server.DefaultHeapBytes / 2 is { } half && half < MemoryPerHashKiB * 1024.0 * Cores
            ? this with
            {
                MemoryBytes = half,
            }
            : this;

    /// <param name="availableBytes">The memory of this machine, or of its container.</param>
    public void Validate(double availableBytes)
    {
        if (MemoryBytes > availableBytes)
        {
            throw new InputException(
                $"--memory {Format.Bytes(MemoryBytes.Value)} is more than this machine has "
                    + $"({Format.Bytes(availableBytes)}). Give less, or calibrate on the server itself."
            );
        }
        if (MemoryPerHashKiB < Argon2Scheme.LeastMemoryKiB)
        {
            throw new InputException(
                $"--memory {Format.Bytes(MemoryBytes!.Value)} leaves each of {Format.Count(Cores, "core")} "
                    + $"under Argon2's least, {Argon2Scheme.LeastMemoryKiB} KiB. Give more, such as 1GiB."
            );
        }
    }

    /// <summary>What the minimum would need, given the time that it takes.</summary>
    public Shortfall ShortOf(HashSetting minimum, double ms)
    {
        var cores = CoresFor(ms);
        var memory = PasswordSchemes.Get(minimum.Scheme).MemoryBytes(minimum) * Math.Max(Cores, cores ?? 0);
        return new(minimum, ms, cores, memory > MemoryBytes ? memory : null);
    }

    private int? CoresFor(double ms) =>
        LoginsPerSecond is { } rate ? (int)Math.Ceiling(rate * ms / 1000 / Utilisation) : null;
}
