using TokenSigningBench.Crypto.Passwords;
using TokenSigningBench.Crypto.Signing;
using TokenSigningBench.Crypto.Timing;

namespace TokenSigningBench.Tests.Support;

/// <summary>Runs nothing: RSA grows with the cube of its size, and a hash with its work.</summary>
public sealed class InventedSampler : ISampler
{
    public double MsPerWork { get; init; } = 0.0006;
    public double FastMsPerWork { get; init; } = 0.0002;
    public int PoolLanes { get; init; } = 8;
    public double MsPerHash { get; init; }
    public Func<KeySpec, double> SignMs { get; init; } =
        key => key.Type == KeyTypes.Rsa ? 0.5 * Math.Pow(key.Bits / 2048.0, 3) : key.Bits / 5120.0;
    public CryptoLibrary Library { get; init; } = new("OpenSSL 3.5.0", CpuHasIfma: false);

    public double SpentMs { get; private set; }

    public IReadOnlyList<UnitCost> SampleTogether(IReadOnlyList<Workload> workloads, Effort effort) =>
        [.. workloads.Select(each => Invent(each, effort))];

    public int Lanes(Pbkdf2Scheme scheme) => PoolLanes;

    private UnitCost Invent(Workload workload, Effort effort)
    {
        var rate = workload.Implementation?.Name switch
        {
            "fast" => FastMsPerWork,
            "pooled" => 2 * FastMsPerWork,
            _ => MsPerWork,
        };
        var ms = workload.Hash is { } hash
            ? MsPerHash + (PasswordSchemes.Get(hash.Scheme).Work(hash) * rate)
            : SignMs(workload.Key!) + (workload.LoadsKey ? 8 : 0);
        SpentMs += effort.Calls * ms;
        return new(ms, TimingSource.Measured);
    }
}
