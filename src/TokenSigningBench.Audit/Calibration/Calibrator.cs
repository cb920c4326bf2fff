using System.Text.Json.Serialization;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Crypto.Passwords;
using TokenSigningBench.Crypto.Signing;
using TokenSigningBench.Crypto.Timing;

namespace TokenSigningBench.Audit.Calibration;

/// <summary>The content of <c>tsb calibrate --json</c>.</summary>
/// <param name="Minimums">The source of the minimum settings.</param>
public sealed record CalibrationResult(
    HashBudget Budget,
    string Minimums,
    IReadOnlyList<CalibratedSetting> Settings,
    KeyAdvice SigningKey
)
{
    /// <summary>Null if the minimum does not fit the budget.</summary>
    [JsonPropertyOrder(-1)]
    public RecommendedSetting? Recommended { get; init; }

    /// <summary>If there is no recommendation: what the server's own hasher would need for the minimum.</summary>
    [JsonPropertyOrder(-1)]
    public Shortfall? Needs { get; init; }

    /// <summary>Null if nothing was recommended.</summary>
    public CalibrationCheck? Check { get; init; }

    /// <summary>Where a newer crypto library would sign faster with the recommended key.</summary>
    public string? FasterSigning { get; init; }

    [JsonIgnore]
    public HashTarget Target { get; init; } = HashTarget.For(null, Calibrator.Schemes(null));
}

/// <summary>The chosen setting's time, from samples that had no part in choosing it.</summary>
public sealed record CalibrationCheck(double ExpectedMs, double MeasuredMs)
{
    private const double Tolerance = 0.1;

    public bool IsSteady => Math.Abs((MeasuredMs / ExpectedMs) - 1) <= Tolerance;
}

/// <summary>The entry point of <c>tsb calibrate</c>.</summary>
public static class Calibrator
{
    // The time for all the hashing, which leaves start-up and the signing keys inside 15 s.
    private const double TotalMs = 9000;
    private const double CheckMs = 1500;
    private const int MostCalls = 15;

    private static readonly string[] Families = ["pbkdf2", "argon2"];

    /// <summary>
    /// The schemes to calibrate: one by name, a family such as <c>pbkdf2</c>, or with null the usual ones.
    /// </summary>
    public static IReadOnlyList<PasswordScheme> Schemes(string? name)
    {
        var tunable = PasswordSchemes
            .All.Where(scheme => scheme.Strongest(1, Argon2Scheme.LeastMemoryKiB) is not null)
            .ToList();
        if (name is null || Families.Contains(name, StringComparer.OrdinalIgnoreCase))
        {
            return tunable.FindAll(scheme =>
                scheme != Pbkdf2Scheme.Sha1 && scheme.Name.StartsWith(name ?? "", StringComparison.OrdinalIgnoreCase)
            );
        }

        var named = tunable.Find(scheme => scheme == PasswordSchemes.Find(name));
        return
        [
            named
                ?? throw Names.Unknown(
                    "scheme to calibrate",
                    name,
                    tunable.Select(scheme => scheme.Name).Prepend("pbkdf2")
                ),
        ];
    }

    public static CalibrationResult Calibrate(
        HashBudget budget,
        IReadOnlyList<PasswordScheme> schemes,
        int strengthBits,
        ISampler sampler,
        CancellationToken cancellation,
        HashTarget? target = null
    )
    {
        target ??= HashTarget.For(null, schemes);
        budget = budget.On(target.Server);
        List<SettingSearch> searches =
        [
            .. from scheme in schemes
            from implementation in scheme is Pbkdf2Scheme pbkdf2
                ? [pbkdf2.Framework, pbkdf2.Fast]
                : scheme.Implementations.Take(1)
            select new SettingSearch(budget, scheme, implementation, new(sampler), cancellation),
        ];

        // The pool makes a check cheaper but no quicker, so it helps only where the rate is what limits the cost.
        if (
            budget.RateMs < budget.LatencyMs
            && schemes.Contains(Pbkdf2Scheme.Sha512)
            && sampler.Lanes(Pbkdf2Scheme.Sha512) is > 1 and var lanes
        )
        {
            var passes = budget with { LoginsPerSecond = budget.LoginsPerSecond / lanes };
            searches.Add(new(passes, Pbkdf2Scheme.Sha512, Pbkdf2Scheme.Sha512.Pooled, new(sampler), cancellation));
        }

        var longestMs = TotalMs / (searches.Count + 3);
        var aimed = searches.ConvertAll(search => search.Aim(longestMs));

        // All are measured together over the time that is left, so that no answer rests on one moment.
        var roundMs = searches.Sum(search => Math.Min(search.TargetMs, longestMs));
        var calls = (int)Math.Clamp((TotalMs - searches.Sum(search => search.SpentMs)) / roundMs, 1, MostCalls);
        var interruptible = aimed.ConvertAll(workload =>
            workload with
            {
                Run = cancellation.ThrowIfCancellationRequested + workload.Run,
            }
        );
        var costs = sampler.SampleTogether(interruptible, Effort.Exactly(calls));
        var settings = searches.Select((search, index) => search.Settle(aimed[index], costs[index])).ToList();

        var candidates = target.Candidates(settings, budget);
        var sound = candidates.Find(setting => setting.MeetsMinimum);
        var keys = KeyAdvice.Measure(strengthBits, new(sampler, Effort.Brief));

        // The samples that chose a setting cannot vouch for it, so it is timed again, a moment later.
        var chosen = settings.FindIndex(setting =>
            (setting.Scheme, setting.Implementation) == (sound?.Scheme, sound?.Implementation)
        );
        CalibrationCheck? check = null;
        if (chosen >= 0)
        {
            (check, settings[chosen]) = searches[chosen].Check(settings[chosen], CheckMs);
            candidates = target.Candidates(settings, budget);
            sound = candidates.Find(setting => setting.MeetsMinimum);
        }

        return new(budget, Owasp.Source, settings, keys)
        {
            Check = check,
            FasterSigning =
                target.Server.IsDotNet && keys.Recommended.Key == RecommendedKey.Spec.Name
                    ? sampler.Library.Advice
                    : null,
            Target = target,
            Recommended = sound is null ? null : target.Recommend(sound),
            Needs = sound is null ? candidates[0].Needs : null,
        };
    }
}
