using System.Text.Json.Serialization;
using TokenSigningBench.Audit.Costs;
using TokenSigningBench.Audit.Inputs;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Crypto.Passwords;
using TokenSigningBench.Crypto.Signing;
using TokenSigningBench.Crypto.Timing;
using TokenSigningBench.Diagnostics.Judging;
using TokenSigningBench.Diagnostics.Reading.DotNet;
using TokenSigningBench.Diagnostics.Reading.Url;
using TokenSigningBench.Diagnostics.Reports;

namespace TokenSigningBench.Diagnostics;

/// <summary>A whole diagnosis: the content of <c>--json</c>. It holds no key material, hash or claim.</summary>
public sealed record DiagnosisResult(
    IReadOnlyList<InputSummary> Inputs,
    IReadOnlyList<KeyEntry> Keys,
    IReadOnlyList<HashEntry> PasswordHashes,
    IReadOnlyList<Realm> Realms,
    RequestCost Login,
    ObservedSplit? Observed,
    IReadOnlyList<Finding> Findings
)
{
    [JsonPropertyOrder(-2)]
    public int FormatVersion { get; } = SavedDiagnosis.CurrentFormat;

    [JsonPropertyOrder(-2)]
    public required Provenance Made { get; init; }

    /// <summary>For a URL: what was seen. Its steps are in <see cref="Steps"/>.</summary>
    [JsonIgnore]
    public Observations? Seen { get; init; }

    public IReadOnlyList<TimedStep>? Steps => Seen?.Steps;

    /// <summary>For a URL, a process, a log or a trace. The members below are its parts, as JSON has them.</summary>
    [JsonIgnore]
    public LoginDiagnosis? Answer { get; init; }

    [JsonPropertyOrder(-1)]
    public string? Summary => Answer?.Summary;

    [JsonPropertyOrder(-1)]
    public Health? Health => Answer?.Health;

    public LoginStatistics? Logins => Answer?.Logins;

    public IReadOnlyList<SymptomEntry>? Symptoms => Answer?.Symptoms;

    public IReadOnlyList<Cause>? Causes => Answer?.Causes.SelectMany(cause => cause.WithRivals()).ToList();

    public IReadOnlyList<RuledOut>? RuledOut => Answer?.RuledOut;

    public IReadOnlyList<Coverage>? Coverage => Answer?.Coverage;

    public Attribution? Inside => Answer?.Inside;

    /// <summary>For <c>--when-slower</c>.</summary>
    public Waited? Waited { get; init; }

    public GateResult? Gate => Answer?.Gate;

    public IReadOnlyList<string>? Notes => Answer?.Notes;

    /// <summary>For a URL: which key signs, or that this cannot be known.</summary>
    public string? KeyInUse { get; init; }

    /// <summary>For a URL: no token showed which key signs.</summary>
    [JsonIgnore]
    public bool IsSignerAssumed { get; init; }
}

/// <param name="Bits">Null for a shared secret that is known only from a token.</param>
/// <param name="Signs">The login's cost is worked out with this key.</param>
/// <param name="SignsElsewhere">Another process or a device signs, so its time is by the wall clock.</param>
public sealed record KeyEntry(
    string Source,
    string Name,
    string Type,
    int? Bits,
    string Use,
    string? Algorithm,
    string? Kid,
    string? CertificateHash,
    DateTimeOffset? NotAfter,
    bool HasPrivateKey,
    bool Signs,
    double? SignMs,
    TimingSource? TimingSource,
    double? WallMs,
    bool? Noisy,
    bool? SignsElsewhere,
    IReadOnlyList<SignerRate>? Rates
)
{
    public static KeyEntry Of(KeyCost cost, bool signs)
    {
        var key = cost.Key;
        var isSizeKnown = key.Spec.Type != KeyTypes.Symmetric || key.HasPrivateKey;
        return new(
            key.Source,
            isSizeKnown ? key.Spec.DisplayName : "shared secret",
            key.Spec.Type,
            isSizeKnown ? key.Spec.Bits : null,
            key.Use,
            key.Algorithms is [var algorithm, ..] ? Format.Shorten(algorithm) : null,
            key.KeyIds is [var id, ..] ? Format.Shorten(id) : null,
            key.Certificate?.Hash,
            key.Certificate?.NotAfter,
            key.HasPrivateKey,
            signs,
            cost.Sign?.Ms,
            cost.Sign?.Source,
            cost.Sign?.WallMs,
            cost.Sign?.IsNoisy == true ? true : null,
            cost.Sign?.IsElsewhere == true ? true : null,
            cost.Rates
        );
    }
}

public sealed record HashEntry : HashSetting
{
    public HashEntry(HashCost cost)
        : base(cost.Setting)
    {
        (Count, VerifyMs, TimingSource) = (cost.Count, cost.Verify.Ms, cost.Verify.Source);
        (WallMs, Noisy) = (cost.Verify.WallMs, cost.Verify.IsNoisy ? true : null);
    }

    public long Count { get; }

    public double VerifyMs { get; }

    public TimingSource TimingSource { get; }
    public double? WallMs { get; }
    public bool? Noisy { get; }
}
