using TokenSigningBench.Core.Passwords;
using TokenSigningBench.Core.Text;
using TokenSigningBench.Core.Timing;

namespace TokenSigningBench.Core.Calibration;

/// <summary>The content of <c>tsb calibrate --json</c>.</summary>
/// <param name="Minimums">The source of the minimum settings.</param>
public sealed record CalibrationResult(HashBudget Budget, string Minimums, IReadOnlyList<CalibratedSetting> Settings, KeyAdvice SigningKey);

/// <summary>The entry point of <c>tsb calibrate</c>.</summary>
public static class Calibrator
{
    // The time for all the hashing, which leaves start-up and the signing keys inside 15 s.
    private const double TotalMs = 11_000;

    private static readonly string[] Families = ["pbkdf2", "argon2"];

    /// <summary>The schemes to calibrate: one by name, a family such as <c>pbkdf2</c>, or with null the usual ones.</summary>
    public static IReadOnlyList<PasswordScheme> Schemes(string? name)
    {
        var tunable = PasswordSchemes.All.Where(scheme => scheme.Strongest(1, Argon2Scheme.LeastMemoryKiB) is not null).ToList();
        if (name is null || Families.Contains(name, StringComparer.OrdinalIgnoreCase))
        {
            return tunable.FindAll(scheme =>
                scheme != Pbkdf2Scheme.Sha1 && scheme.Name.StartsWith(name ?? "", StringComparison.OrdinalIgnoreCase)
            );
        }

        var named = tunable.Find(scheme => scheme == PasswordSchemes.Find(name));
        return [named ?? throw Names.Unknown("scheme to calibrate", name, tunable.Select(scheme => scheme.Name).Prepend("pbkdf2"))];
    }

    public static CalibrationResult Calibrate(
        HashBudget budget,
        IReadOnlyList<PasswordScheme> schemes,
        int strengthBits,
        ISampler sampler,
        CancellationToken cancellation
    )
    {
        List<SettingSearch> searches =
        [
            .. from scheme in schemes
            from implementation in scheme is Pbkdf2Scheme pbkdf2 ? [pbkdf2.Framework, pbkdf2.Fast] : scheme.Implementations.Take(1)
            select new SettingSearch(budget, scheme, implementation, new(sampler), cancellation),
        ];

        List<CalibratedSetting> settings = [];
        foreach (var search in searches)
        {
            // What one search leaves unused goes to the rest.
            var leftMs = TotalMs - searches.Sum(each => each.SpentMs);
            settings.Add(search.Run(Math.Min(leftMs / (searches.Count - settings.Count), TotalMs / 2)));
        }

        return new(budget, Owasp.Source, settings, KeyAdvice.Measure(strengthBits, new(sampler, Effort.Brief)));
    }
}
