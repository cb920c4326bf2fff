using TokenSigningBench.Core.Calibration;
using TokenSigningBench.Core.Passwords;
using TokenSigningBench.Core.Text;
using TokenSigningBench.Core.Timing;

namespace TokenSigningBench.Core.Reports;

/// <summary>The settings that fit a budget, what to paste for those that are strong enough, and the signing key.</summary>
public static class CalibrationReport
{
    public static Document Build(CalibrationResult result) => Build(result.Budget, result.Settings, result.SigningKey);

    private static Document Build(HashBudget budget, IReadOnlyList<CalibratedSetting> settings, KeyAdvice key) =>
        new(
            "Calibration",
            [
                new Paragraph(Describe(budget, settings.Any(setting => setting.MemoryKiB is not null))),
                Table.Of(
                    settings,
                    new("Strongest that fits", setting => PasswordSchemes.Describe(setting)),
                    new("Implementation", setting => setting.Library),
                    new(
                        "Time",
                        setting =>
                            Format.Time(setting.MeasuredMs)
                            + (setting.Source == TimingSource.Measured ? "" : ", extrapolated")
                            + (setting.Noisy == true ? ", noisy" : ""),
                        IsNumeric: true
                    ),
                    new("Wall clock", setting => setting.WallMs is { } ms ? Format.Time(ms) : null, IsNumeric: true) { IsOptional = true },
                    new("OWASP minimum", setting => setting.MeetsMinimum ? "met" : "NOT met")
                ),
                new Paragraph($"Times were measured here, as the median CPU time. The minimums are published: {Owasp.Source}."),
                .. Cautions(settings).Select(caution => new Paragraph(caution)),
                .. Shortfalls(budget, settings),
                .. settings.SelectMany(setting => HashSnippets.For(setting, budget)),
                .. Consequences([.. settings.Where(setting => setting.MeetsMinimum)]),
                new Heading($"Signing key of at least {key.StrengthBits}-bit strength"),
                Table.Of(
                    key.Candidates,
                    new("Key", timed => timed.Key),
                    new("Algorithm", timed => timed.Algorithm),
                    new("Strength", timed => $"{timed.StrengthBits} bits", IsNumeric: true),
                    new("Signature, measured here", timed => Format.Time(timed.SignMs), IsNumeric: true)
                ),
                new Paragraph(Describe(key)),
                new Code("sh", $"tsb certs new --key {key.Cheapest.Key} --out keys"),
            ]
        );

    private static string Describe(HashBudget budget, bool usesMemory)
    {
        var text = $"One password check may take {Format.Time(budget.TargetMs)}.";
        if (budget.RateMs is { } rateMs)
        {
            text +=
                $" The latency budget is {Format.Time(budget.LatencyMs)}, "
                + $"and {Format.Trimmed(budget.LoginsPerSecond!.Value)} logins a second on "
                + $"{Format.Count(budget.Cores, "core")}, "
                + $"busy {Format.Percent(budget.Utilisation)} of the time, leave {Format.Time(rateMs)} for each.";
        }

        var share = budget.MemoryBytes is { } memory
            ? $"{Format.Bytes(memory)} shared by {Format.Count(budget.Cores, "core")}, and at most 1 GiB"
            : "set this with --memory";
        return usesMemory ? $"{text} Argon2id may use {Format.Bytes(budget.MemoryPerHashKiB * 1024.0)} a check ({share})." : text;
    }

    private static IEnumerable<string> Cautions(IReadOnlyList<CalibratedSetting> settings)
    {
        if (settings.Any(setting => setting.WallMs is not null))
            yield return "This machine was busy. The settings are for a free core; the wall clock shows what a user would wait under this load.";
        if (settings.Any(setting => setting.Noisy == true))
            yield return "A noisy time may be more than a tenth off, and so may its setting. Run this again before you use it.";
    }

    private static Block[] Shortfalls(HashBudget budget, IReadOnlyList<CalibratedSetting> settings)
    {
        string Explain(CalibratedSetting setting)
        {
            var needs = setting.Needs!;
            string?[] remedies =
            [
                needs.BudgetMs > budget.LatencyMs ? $"a budget of {Format.Time(needs.BudgetMs)}" : null,
                needs.Cores > budget.Cores ? Format.Count(needs.Cores.Value, "core") : null,
                needs.MemoryBytes is { } memory ? $"{Format.Bytes(memory)} of memory" : null,
            ];
            var remedy = remedies.Any(part => part is not null) ? Format.List(remedies.OfType<string>()) : "a little more time";
            return $"{setting.Library}: the minimum ({PasswordSchemes.Describe(needs.Minimum)}) does not fit. "
                + $"By extrapolation it needs {remedy}.";
        }

        var weak = settings.Where(setting => !setting.MeetsMinimum).Select(Explain).ToList();
        return weak.Count == 0 ? [] : [new Heading("Too weak to recommend"), new Bullets(weak)];
    }

    private static Block[] Consequences(List<CalibratedSetting> sound)
    {
        if (sound.Count == 0)
            return [];

        List<string> notes = ["Existing hashes keep their old cost until each user next logs in and is rehashed."];
        if (sound.Any(setting => setting.Scheme == Pbkdf2Scheme.Sha512.Name))
            notes.Add("Identity's rehash changes the user's security stamp, which can sign that user out elsewhere.");
        if (sound.Any(setting => setting.Scheme == BcryptScheme.Instance.Name))
            notes.Add("bcrypt reads only the first 72 bytes of a password, and OWASP keeps it for legacy systems.");
        return [new Heading("What follows"), new Bullets(notes)];
    }

    private static string Describe(KeyAdvice key)
    {
        var choice = $"The cheapest is {key.Cheapest.Key} with {key.Cheapest.Algorithm}.";
        var fallback =
            key.Cheapest == key.CheapestRs256
                ? ""
                : $" Not every client takes it: if one does not, use {key.CheapestRs256.Key} with RS256.";
        return $"{choice}{fallback} Every client takes RS256, but FAPI 2 forbids it and allows PS256 (the same RSA key), ES256 and Ed25519.";
    }
}
