using System.Text.Json.Serialization;
using TokenSigningBench.Crypto.Passwords;
using TokenSigningBench.Crypto.Timing;

namespace TokenSigningBench.Audit.Calibration;

/// <summary>
/// The strongest setting of one implementation that fits the budget. It is a recommendation only if it meets the
/// minimum.
/// </summary>
public record CalibratedSetting : HashSetting
{
    public CalibratedSetting(HashSetting setting, HashImplementation implementation, UnitCost timing)
        : base(setting)
    {
        (Implementation, Library) = (implementation.Name, implementation.DisplayName);
        (MeasuredMs, Source, WallMs) = (timing.Ms, timing.Source, timing.WallMs);
        Setting = setting;
        Noisy = timing.IsNoisy ? true : null;
    }

    internal HashSetting Setting { get; }

    public string Implementation { get; }

    public string Library { get; }

    public double MeasuredMs { get; init; }

    public TimingSource Source { get; init; }
    public double? WallMs { get; }
    public bool? Noisy { get; }

    [JsonIgnore]
    public bool UsesOurLibrary => Implementation is Pbkdf2Scheme.FastName or Pbkdf2Scheme.PooledName;

    public bool MeetsMinimum => Owasp.IsMet(this);

    /// <summary>What the minimum would need, where it does not fit.</summary>
    public Shortfall? Needs { get; init; }
}

/// <param name="BudgetMs">The minimum's time, scaled from the setting that was measured.</param>
/// <param name="Cores">For the given login rate.</param>
/// <param name="MemoryBytes">For all concurrent hashes, where memory is what is short.</param>
public sealed record Shortfall(HashSetting Minimum, double BudgetMs, int? Cores, double? MemoryBytes);
