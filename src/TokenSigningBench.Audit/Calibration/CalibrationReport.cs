using TokenSigningBench.Common.Documents;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Crypto.Passwords;
using TokenSigningBench.Crypto.Servers;
using TokenSigningBench.Crypto.Signing;
using TokenSigningBench.Crypto.Timing;

namespace TokenSigningBench.Audit.Calibration;

/// <summary>The one setting to use, then the others that fit the budget, and the signing key.</summary>
public static class CalibrationReport
{
    public const string Title = "Calibration";

    private const string BcryptLimit =
        "bcrypt reads only the first 72 bytes of a password, and OWASP keeps it for legacy systems.";

    public static Document Build(CalibrationResult result)
    {
        Block[] key = [new Paragraph(Describe(result.SigningKey)), new Code("sh", KeyCommands(result))];
        var lead = Answer.Lead(
            [Recommend(result), key, result.FasterSigning is { } advice ? [new Paragraph(advice)] : []],
            [.. Cautions(result.Settings, result.Check).Select(caution => new Paragraph(caution))]
        );
        return new(Title, [.. lead, .. Details(result, result.Budget, result.Settings, result.SigningKey)]);
    }

    private static Block[] Recommend(CalibrationResult result)
    {
        var (server, budget) = (result.Target.Server, result.Budget);
        if (result.Recommended is not { } setting)
        {
            var remedy = result.Needs is { } needs
                ? $" {PasswordSchemes.Describe(needs.Minimum)} needs {Remedy(needs, budget)}, by extrapolation."
                : "";
            return
            [
                new Paragraph(
                    $"OWASP's minimum does not fit in {Format.Time(budget.TargetMs)} for {server.HasherName}.{remedy}"
                ),
                new Paragraph("Do this: allow it that, and run this again. Do not go under the minimum."),
            ];
        }

        var time = server.Speed is not null
            ? $"an estimated {Format.Time(setting.MeasuredMs)}"
            : $"{Format.Time(setting.MeasuredMs)} ({setting.Source.InWords()})";
        var isPooled = setting.Implementation == Pbkdf2Scheme.PooledName;
        var warning = server.IsDotNet ? "Some applications, such as Umbraco, ignore this setting. " : "";
        var orDatabase = server.IsDotNet ? ", or on their SQLite database" : "";
        string?[] notes =
        [
            setting.ExistingHashes,
            setting.UsesOurLibrary
                ? "The minimum fits only with our faster PBKDF2, which gives the same hashes."
                : null,
            isPooled
                ? "That time is for the peak, when several checks share each core's SIMD lanes. The server's CPU "
                    + "must have the same vectors. A rehash is not pooled, so raise the count away from the peak."
                : null,
            setting.Scheme == BcryptScheme.Instance.Name ? BcryptLimit : null,
            setting.MemoryKiB * 1024.0 * budget.Cores is { } bytes
                ? $"With one hash on each of {Format.Count(budget.Cores, "core")}, hashing holds "
                    + $"{Format.Bytes(bytes)}. For a server with more cores, run this again with --cores."
                : null,
            server.Speed is { } speed
                ? $"Check the time on {server.ShortName} itself. It took {speed.Summary} ({speed.Source})."
                : null,
        ];
        return
        [
            new Paragraph(
                $"For {setting.Server}, use {PasswordSchemes.Describe(setting)}. "
                    + $"A check takes {time} of the {Format.Time(isPooled ? budget.LatencyMs : budget.TargetMs)} "
                    + "allowed, and it meets OWASP's minimum. Do this:"
            ),
            new Code(server.IsDotNet ? "csharp" : "", setting.Paste),
            new Bullets([.. notes.OfType<string>()]),
            new Paragraph(
                $"{warning}To check that it took effect, change a test user's password, "
                    + $"and run tsb diagnose FILE --details on an export of your users{orDatabase}. "
                    + $"It must list {PasswordSchemes.Describe(setting)}."
            ),
        ];
    }

    private static Block[] Details(
        CalibrationResult result,
        HashBudget budget,
        IReadOnlyList<CalibratedSetting> settings,
        KeyAdvice key
    ) =>
        [
            new Heading("All that was measured"),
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
                new("Wall clock", setting => setting.WallMs is { } ms ? Format.Time(ms) : null, IsNumeric: true)
                {
                    IsOptional = true,
                },
                new("OWASP minimum", setting => setting.MeetsMinimum ? "met" : "NOT met")
            ),
            new Paragraph(
                $"Times were measured here, as the median CPU time. The minimums are published: {Owasp.Source}."
            ),
            .. Shortfalls(budget, settings),
            .. settings.Where(setting => setting.MeetsMinimum).SelectMany(Paste),
            .. ServerProfiles
                .All.Where(server => server.Speed is not null)
                .SelectMany(server => Estimates(server, result)),
            .. Consequences([.. settings.Where(setting => setting.MeetsMinimum)]),
            new Heading($"Signing key of at least {key.StrengthBits}-bit strength"),
            Table.Of(
                key.Candidates,
                new("Key", timed => timed.Key),
                new("Algorithm", timed => timed.Algorithm),
                new("Strength", timed => $"{timed.StrengthBits} bits", IsNumeric: true),
                new("Signature, measured here", timed => Format.Time(timed.SignMs), IsNumeric: true)
            ),
        ];

    private static Block[] Paste(CalibratedSetting setting)
    {
        var scheme = PasswordSchemes.Get(setting.Scheme);
        var where = ServerProfiles.Default.HashSchemes.Contains(scheme)
            ? ServerProfiles.Default.HasherName
            : "your own code";
        return
        [
            new Heading($"{scheme.DisplayName} in {where}, with {setting.Library}"),
            new Code("csharp", HashSnippets.For(setting)),
        ];
    }

    private static IEnumerable<Block> Estimates(ServerProfile server, CalibrationResult result) =>
        new HashTarget(server, server.HashSchemes)
            .Candidates(result.Settings, result.Budget)
            .SelectMany(setting =>
                new Block[]
                {
                    new Heading(
                        $"{server.ShortName} with {PasswordSchemes.Get(setting.Scheme).DisplayName}: "
                            + "an estimate, not a measurement"
                    ),
                    new Paragraph(
                        $"{server.ShortName} took {Format.Trimmed(server.Speed?.Factor(setting) ?? 1)}× "
                            + $"the native time ({server.Speed?.Source})."
                    ),
                    setting.Needs is { } needs
                        ? new Paragraph(
                            "There OWASP's minimum does not fit the budget: "
                                + $"it needs about {Format.Time(needs.BudgetMs)}."
                        )
                        : new Code("", $"{server.HashSnippet(setting)}"),
                }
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
        return usesMemory
            ? $"{text} Argon2id may use {Format.Bytes(budget.MemoryPerHashKiB * 1024.0)} a check ({share})."
            : text;
    }

    private static IEnumerable<string> Cautions(IReadOnlyList<CalibratedSetting> settings, CalibrationCheck? check)
    {
        if (check is { IsSteady: false })
        {
            yield return "This machine is too unsteady to trust this answer: the chosen setting took "
                + $"{Format.Time(check.ExpectedMs)}, and then {Format.Time(check.MeasuredMs)} when it was checked. "
                + "The slower time was used. Run this again when the machine is quiet.";
        }

        if (settings.Any(setting => setting.WallMs is not null))
        {
            yield return "This machine was busy. "
                + "The settings are for a free core; the wall clock shows what a user would wait under this load.";
        }
        if (settings.Any(setting => setting.Noisy == true))
        {
            yield return "A noisy time may be more than a tenth off, and so may its setting. "
                + "Run this again before you use it.";
        }
    }

    private static Block[] Shortfalls(HashBudget budget, IReadOnlyList<CalibratedSetting> settings)
    {
        List<string> weak =
        [
            .. from setting in settings
            let needs = setting.Needs
            where needs is not null
            select $"{setting.Library}: the minimum ({PasswordSchemes.Describe(needs.Minimum)}) does not fit. "
                + $"By extrapolation it needs {Remedy(needs, budget)}.",
        ];
        return weak.Count == 0 ? [] : [new Heading("Too weak to recommend"), new Bullets(weak)];
    }

    private static string Remedy(Shortfall needs, HashBudget budget)
    {
        string?[] remedies =
        [
            needs.BudgetMs > budget.LatencyMs ? $"a budget of {Format.Time(needs.BudgetMs)}" : null,
            needs.Cores > budget.Cores ? Format.Count(needs.Cores.Value, "core") : null,
            needs.MemoryBytes is { } memory ? $"{Format.Bytes(memory)} of memory" : null,
        ];
        return remedies.Any(part => part is not null) ? Format.List(remedies.OfType<string>()) : "a little more time";
    }

    private static Block[] Consequences(List<CalibratedSetting> sound)
    {
        if (sound.Count == 0)
            return [];

        var server = ServerProfiles.Default;
        var areBuiltIn = sound
            .Select(setting => server.HashSchemes.Contains(PasswordSchemes.Get(setting.Scheme)))
            .Distinct();
        List<string> notes =
        [
            .. areBuiltIn.Select(isBuiltIn =>
                $"With {(isBuiltIn ? server.HasherName : "your own code")}: {server.Rehashing(isBuiltIn)}"
            ),
        ];
        if (sound.Any(setting => setting.Scheme == BcryptScheme.Instance.Name))
            notes.Add(BcryptLimit);
        return [new Heading("What follows"), new Bullets(notes)];
    }

    private static string KeyCommands(CalibrationResult result)
    {
        var (server, key) = (result.Target.Server, result.SigningKey.Recommended.Key);
        var rotate = $"tsb certs rotate --from URL --key {key}";
        return server.MakesOwnKeys
            ? $"{rotate} --server {server.Name}"
            : $"tsb certs new --key {key} --out keys   # For a new server\n{rotate}  # For one in use";
    }

    private static string Describe(KeyAdvice key)
    {
        static string Timed(TimedKey each) =>
            $"{Format.Time(each.SignMs)} with {each.Key}{(each.Cost.IsElsewhere ? $" ({WorkElsewhere.InWords})" : "")}";
        var choice =
            key.Recommended.Key == RecommendedKey.Spec.Name
                ? RecommendedKey.Why
                : $"For {key.StrengthBits}-bit strength, use {key.Recommended.Key} with {key.Recommended.Algorithm}. "
                    + $"If some client takes only RS256, use {key.CheapestRs256.Key}.";
        return $"{choice} A signature takes "
            + $"{Format.List(new[] { key.Recommended, key.Cheapest }.Distinct().Select(Timed))} here. "
            + "FAPI 2 forbids RS256, and allows PS256 with the same RSA key.";
    }
}
