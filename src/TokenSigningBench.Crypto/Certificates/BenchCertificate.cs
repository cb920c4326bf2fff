using TokenSigningBench.Crypto.Signing;

namespace TokenSigningBench.Crypto.Certificates;

/// <summary>One of the six benchmark certificates.</summary>
/// <param name="HashBits">The SHA-2 size of the certificate's own signature.</param>
public sealed record BenchCertificate(int KeyBits, int HashBits)
{
    public const string Password = KeyCertificates.ThrowawayPassword;

    public static IReadOnlyList<int> KeySizes { get; } = [2048, 4096, 8192];

    public string FileName => $"idsrv-{HashBits}-{KeyBits}.pfx";

    public string Hash => $"SHA{HashBits}";

    public static IReadOnlyList<BenchCertificate> Pair(int keyBits) => [new(keyBits, 256), new(keyBits, 512)];
}
