using TokenSigningBench.Core.Keys;
using TokenSigningBench.Core.Tokens;

namespace TokenSigningBench.Benchmarks;

/// <summary>The keys of one run. Each is loaded or made once, so that cases which share a key differ in nothing else.</summary>
public sealed class KeyRing(CertificateFolder certificates) : IDisposable
{
    private readonly Dictionary<object, SigningKey> _keys = [];

    public SigningKey Load(BenchCertificate certificate) => Keep(certificate, () => SigningKey.From(certificates.Load(certificate)));

    public SigningKey Generate(SigningAlgorithm algorithm, KeySpec spec) => Keep(spec, () => algorithm.CreateKey(spec));

    public void Dispose()
    {
        foreach (var key in _keys.Values)
            key.Dispose();
    }

    private SigningKey Keep(object name, Func<SigningKey> create) => _keys.TryGetValue(name, out var key) ? key : _keys[name] = create();
}
