using TokenSigningBench.Core.Diagnosis;
using TokenSigningBench.Core.Inputs;
using TokenSigningBench.Core.Passwords;
using TokenSigningBench.Core.Text;
using TokenSigningBench.Core.Timing;

namespace TokenSigningBench.Core.Reports;

/// <summary>What was read, a login's cost by part, then the findings.</summary>
public static class DiagnosisReport
{
    public const string Title = "Diagnosis";

    private const int RowsShown = 20;

    public static Document Build(DiagnosisResult result)
    {
        if (result.Inside is not { } inside)
        {
            return new(
                Title,
                [.. result.Outside is { } outside ? CausesReport.Answer(outside) : [], .. KeyInUse(result), .. FromOutside(result)]
            );
        }

        // What was inferred from outside is superseded, but what files hold and the findings on it stand.
        var hasFiles = result.Seen is null && result.Inputs.Count > 0;
        var inputs = result.Inputs.Where(input => hasFiles || input.Error is not null).Select(Describe).ToList();
        Block[] findings = [.. result.Findings.SelectMany(Describe)];
        var isAnswerInFindings = inside is { Logins: 0, Causes: [] };
        return new(
            Title,
            [
                .. isAnswerInFindings ? findings : [],
                .. CausesReport.Build(inside),
                .. KeyInUse(result),
                .. isAnswerInFindings ? [] : findings,
                .. inputs.Count > 0 ? [new Bullets(inputs)] : Array.Empty<Block>(),
                .. hasFiles ? KeysAndHashes(result) : [],
            ]
        );
    }

    private static Block[] KeyInUse(DiagnosisResult result) => result.KeyInUse is { } words ? [new Paragraph(words)] : [];

    private static Block[] FromOutside(DiagnosisResult result) =>
        [
            new Bullets([.. result.Inputs.Select(Describe), .. result.Realms.Select(Describe)]),
            .. KeysAndHashes(result),
            .. result is { Seen: { } seen, Verdict: { } verdict }
                ? LiveReport.Build(
                    seen,
                    verdict,
                    [result.Login.Model.Assumption, .. verdict.Evidence.Where(line => line != result.KeyInUse), .. result.Notes ?? []]
                )
                : Login(result),
            .. result.Observed is { } observed ? Observed(observed) : [],
            .. result is { Findings: [], Causes: null or [] } ? [new Paragraph("No findings.")] : result.Findings.SelectMany(Describe),
        ];

    private static Block[] KeysAndHashes(DiagnosisResult result) =>
        [
            .. Tabulate(
                "Keys",
                result.Keys,
                new("Key", key => key.Name),
                new("Use", key => key.Signs && !result.IsSignerAssumed ? "signs" : Describe(key.Use)),
                new("Algorithm", key => key.Algorithm),
                new("Private key", key => key.HasPrivateKey ? "yes" : "no"),
                new("Certificate", key => key.NotAfter is { } end ? $"{key.CertificateHash} to {Format.Date(end)}".Trim() : null),
                new("Signature", key => key.SignMs is { } ms ? Format.Time(ms) : "not timed", IsNumeric: true),
                new("Source", key => Describe(key.TimingSource, key.WallMs, key.Noisy))
            ),
            .. Tabulate(
                "Password hashes",
                result.PasswordHashes,
                new("Setting", hash => PasswordSchemes.Describe(hash)),
                new("Bytes", hash => Format.Whole(hash.DerivedBytes), IsNumeric: true),
                new("Count", hash => Format.Whole(hash.Count), IsNumeric: true),
                new("Check", hash => Format.Time(hash.VerifyMs), IsNumeric: true),
                new("Source", hash => Describe(hash.TimingSource, hash.WallMs, hash.Noisy))
            ),
        ];

    private static Block[] Tabulate<T>(string heading, IReadOnlyList<T> rows, params IReadOnlyList<Column<T>> columns) =>
        rows.Count == 0
            ? []
            :
            [
                new Heading(heading),
                Table.Of(rows.Take(RowsShown), columns),
                .. rows.Count > RowsShown
                    ? new[] { new Paragraph($"And {Format.Whole(rows.Count - RowsShown)} more, which --json lists.") }
                    : [],
            ];

    private static Block[] Login(DiagnosisResult result)
    {
        var login = result.Login;
        if (login.Parts.Count == 0)
            return [];

        var caveat = "These times were taken on this machine, not on your server. Run this there for its figures.";
        if (login.Model.Server is { Speed: { } study, ShortName: var name })
        {
            caveat +=
                $" Above all, a .NET timing is not a {name} timing: {name} took {study.Summary} ({study.Source}). "
                + $"Where those factors apply, they make this login about {Format.Time(login.ServerMs)}.";
        }

        return
        [
            .. Tabulate(
                $"One login's cryptography: {Format.Time(login.TotalMs)}",
                login.Parts,
                new("Part", part => Json.Name(part.Name).Replace('-', ' ')),
                new("Endpoint", part => part.Endpoint),
                new("Work", part => part.Work),
                new("Time", part => Format.Time(part.Ms), IsNumeric: true),
                new("Share", part => Format.Percent(part.Ms / login.TotalMs), IsNumeric: true)
            ),
            new Paragraph(login.Model.Assumption + (result.PasswordHashes.Count > 1 ? " The hash is the commonest one." : "")),
            new Paragraph(caveat),
        ];
    }

    private static Block[] Observed(ObservedSplit split) =>
        [
            .. Tabulate<(string Name, double Ms)>(
                $"The {Format.Time(split.ObservedMs)} that you observed",
                [
                    (split.HashingMs > 0 ? "Hashing" : "Hashing (no hash was timed)", split.HashingMs),
                    ("Private-key operations", split.SigningMs),
                    ("Unexplained", split.UnexplainedMs),
                ],
                new("Part", part => part.Name),
                new("Time", part => Format.Time(part.Ms), IsNumeric: true),
                new("Share", part => Format.Percent(part.Ms / split.ObservedMs), IsNumeric: true)
            ),
            new Paragraph(
                split.Verdict
                    + (
                        split.ReloadMs is { } ms
                            ? $" Loading an RSA key from a PFX for every token would add {Format.Time(ms)} a login (stand-in, measured here)."
                            : ""
                    )
            ),
        ];

    private static string Describe(TimingSource? source, double? wallMs, bool? noisy) =>
        source?.InWords() + (noisy == true ? ", noisy" : "") + (wallMs is { } ms ? $"; {Format.Time(ms)} with waiting" : "");

    private static string Describe(string keyUse) => keyUse == FoundKey.ForEncryption ? "encrypts" : "could sign";

    private static string Describe(InputSummary input)
    {
        var lines =
            input.UnreadLines.Count == 0
                ? ""
                : $": {(input.UnreadRows > input.UnreadLines.Count ? "the first are " : "")}line{(input.UnreadLines.Count > 1 ? "s" : "")} {string.Join(", ", input.UnreadLines)}";
        string?[] sentences =
        [
            input.Holds is null ? "not read." : $"{input.Holds}.",
            input.Holds is not null && input.Error is not null ? "A part was not read." : null,
            input.Error,
            input.UnreadRows > 0 && input.Holds is not null ? $"{Format.Count(input.UnreadRows, "row")} could not be read{lines}." : null,
            .. input.Notes,
            input.Normalised.Count > 0 && input.Holds is not null
                ? $"Normalised: {Format.List(input.Normalised)}. Your server may be stricter."
                : null,
        ];
        return $"{input.Name}: {string.Join(' ', sentences.OfType<string>())}";
    }

    private static string Describe(Realm realm) =>
        $"Realm {realm.Name}, Keycloak {realm.Version ?? "of unknown version"}: "
        + (
            realm.Policy is { } policy
                ? $"new hashes are {PasswordSchemes.Describe(policy)} ({(realm.PolicyIsDefault ? "that version's default" : "its policy")})."
                : "the export does not show how new passwords are hashed."
        );

    private static Block[] Describe(Finding finding) =>
        [
            new Heading(
                $"{finding.Severity}: {finding.Id}{(finding.SavesMs > 0 ? $" (the fix saves {Format.Time(finding.SavesMs)} a login here)" : "")}"
            ),
            new Bullets([finding.Message, $"Fix: {finding.Fix}"]),
        ];
}
