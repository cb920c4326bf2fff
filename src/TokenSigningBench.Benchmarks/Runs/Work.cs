using System.Text.Json.Serialization;
using TokenSigningBench.Crypto.Passwords;
using TokenSigningBench.Crypto.Signing;

namespace TokenSigningBench.Benchmarks.Runs;

/// <summary>What a measurement timed, in enough detail that a report can be made from <c>run.json</c> alone.</summary>
public sealed record Work
{
    public string? Algorithm { get; init; }

    public KeySpec? Key { get; init; }

    /// <summary>The hash of the certificate's own signature, where the key came from a certificate.</summary>
    public string? CertificateHash { get; init; }

    public int? TokenBytes { get; init; }

    public int? PayloadBytes { get; init; }

    public HashSetting? Hash { get; init; }

    public int? PasswordLength { get; init; }

    /// <summary>How far one call raised the process's working set.</summary>
    public long? PeakMemoryBytes { get; init; }

    /// <summary>With several, the time of an operation is the inverse of their joint throughput.</summary>
    public int? Threads { get; init; }

    public string? GcMode { get; init; }

    /// <summary>Whose code did the work, as ids spell it: <c>framework</c>, <c>fast</c>.</summary>
    public string? Implementation { get; init; }

    /// <summary>The same, in words.</summary>
    public string? Library { get; init; }

    /// <summary>What the suite changed in this case, in words.</summary>
    public string? Variant { get; init; }

    /// <summary>One check of an ordinary password, by the scheme's usual library.</summary>
    [JsonIgnore]
    public bool IsOneHash =>
        this is { Hash: { } hash, PasswordLength: null, Threads: null, GcMode: null }
        && Implementation == PasswordSchemes.Find(hash.Scheme)?.Implementations[0].Name;
}
