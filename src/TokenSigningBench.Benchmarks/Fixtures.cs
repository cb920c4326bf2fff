using TokenSigningBench.Crypto.Certificates;
using TokenSigningBench.Crypto.Signing;

namespace TokenSigningBench.Benchmarks;

/// <summary>
/// The keys and child processes of one run. Each is made once, so that cases which share it differ in nothing else.
/// </summary>
public sealed class Fixtures(CertificateFolder certificates) : IDisposable
{
    private readonly Dictionary<object, IDisposable> _kept = [];

    public CertificateFolder Certificates => certificates;

    public SigningKey Load(BenchCertificate certificate) =>
        Keep(certificate, () => SigningKey.From(certificates.Load(certificate)));

    public SigningKey Generate(SigningAlgorithm algorithm, KeySpec spec) => Keep(spec, () => algorithm.CreateKey(spec));

    public T Keep<T>(object name, Func<T> create)
        where T : IDisposable => (T)(_kept.TryGetValue(name, out var kept) ? kept : _kept[name] = create());

    public void Dispose()
    {
        foreach (var kept in _kept.Values)
            kept.Dispose();
    }
}
