using TokenSigningBench.Audit.Costs;
using TokenSigningBench.Audit.Inputs;
using TokenSigningBench.Common.Documents;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Crypto.Passwords;
using TokenSigningBench.Crypto.Servers;
using TokenSigningBench.Crypto.Timing;

namespace TokenSigningBench.Diagnostics.Reports;

/// <summary>The cause or the findings, then the figures behind them.</summary>
public static class DiagnosisReport
{
    public const string Title = "Diagnosis";

    private const int RowsShown = 20;
    private const int WarningsShown = 3;

    public static Document Build(DiagnosisResult result)
    {
        var found = result.Answer;
        var isUnread = result.Inputs.ToLookup(input => input.Error is not null || input.UnreadRows > 0);
        List<string> read =
        [
            .. isUnread[false].Concat(isUnread[true].Skip(WarningsShown)).Select(Describe),
            .. result.Realms.Select(Describe),
        ];
        // An error of a key that is a cause too is told once.
        var findings = result
            .Findings.Where(finding => found?.Causes.Any(cause => cause.Id == finding.Id) != true)
            .OrderBy(finding => finding.Severity != Severity.Error)
            .Select(Describe);
        var causes = found is null ? [] : CausesReport.Causes(found);
        var findingsFirst =
            found is { Causes: [], Logins.Count: 0 }
            && result.Seen is not null
            && result.Findings.Any(finding => finding.Severity == Severity.Error)
                ? 1
                : 0;
        IEnumerable<IEnumerable<Block>> answers =
        [
            .. found is null ? [Summary(result)] : Array.Empty<Block[]>(),
            .. findings.Take(findingsFirst),
            .. result.Waited is { IsExplained: false } ? [WaitReport.Lead(result.Waited)] : Array.Empty<Block[]>(),
            .. causes.Take(1),
            .. result.Waited is { IsExplained: true } ? [WaitReport.Lead(result.Waited)] : Array.Empty<Block[]>(),
            .. causes.Skip(1),
            KeyInUse(result),
            .. result.Keys.Select(Signer),
            .. findings.Skip(findingsFirst),
            result is { Findings: [], Causes: null }
                ?
                [
                    new Paragraph(
                        "No findings. To see why a login is slow, give the server's URL, its log or its --pid."
                    ),
                ]
                : [],
            .. found is null ? [] : CausesReport.Limits(found, result.Notes ?? []),
            .. found is null ? [] : CausesReport.Tables(found),
            read.Count > 0 ? [new Bullets(read)] : [],
        ];
        return new(
            Title,
            [
                .. Answer.Lead(answers, [.. Warnings([.. isUnread[true]]), new Paragraph($"{result.Made}")]),
                .. WaitReport.Chart(result.Waited),
                .. KeysAndHashes(result),
                .. result.Seen is { } seen ? LiveReport.Build(seen) : [],
                .. found is null ? Login(result) : [],
                .. result.Observed is { } observed ? Observed(observed) : [],
            ]
        );
    }

    private static Block[] Summary(DiagnosisResult result)
    {
        if (result.Observed is { } observed)
        {
            return observed.UnexplainedMs > observed.ObservedMs / 2
                ?
                [
                    new Paragraph(observed.Verdict),
                    new Paragraph(
                        "Do this: give tsb diagnose the server's log, or its URL, --user and --pid, to name the cause."
                    ),
                ]
                : [new Paragraph(observed.Verdict)];
        }
        if (result.Login.Parts.MaxBy(part => part.Ms) is not { } largest)
            return [];

        var estimate = result.Login.Model.Server is { Speed: not null } slower
            ? $", and an estimated {Format.Time(result.Login.ServerMs)} in {slower.ShortName}"
            : "";
        return
        [
            new Paragraph(
                $"A login's cryptography takes {Format.Time(result.Login.TotalMs)} on this machine{estimate}. "
                    + $"The largest part is {NameOf(largest)}: {Format.Time(largest.Ms)}."
            ),
        ];
    }

    private static Block[] Warnings(List<InputSummary> unread)
    {
        string[] more =
            unread.Count > WarningsShown
                ?
                [
                    $"{Format.Count(unread.Count - WarningsShown, "more input was", "more inputs were")} "
                        + "not wholly read.",
                ]
                : [];
        return unread.Count == 0 ? [] : [new Bullets([.. unread.Take(WarningsShown).Select(Describe), .. more])];
    }

    private static Block[] KeyInUse(DiagnosisResult result) =>
        result.KeyInUse is { } words ? [new Paragraph(words)] : [];

    private static Block[] Signer(KeyEntry key)
    {
        if (key is not { SignMs: { } ms } || (key.Rates is null && key.SignsElsewhere is null))
            return [];

        var clock = key.SignsElsewhere is null ? "" : $" {WorkElsewhere.InWords}";
        var rates = key.Rates is null ? "" : $" {SignerReport.Describe(key.Rates)}";
        return
        [
            new Paragraph($"The {key.Name} key in {key.Source} makes a signature in {Format.Time(ms)}{clock}.{rates}"),
        ];
    }

    private static string NameOf(RequestPart part) => Json.Name(part.Name).Replace('-', ' ');

    private static Block[] KeysAndHashes(DiagnosisResult result) =>
        [
            .. Tabulate(
                "Keys",
                result.Keys,
                new("Key", key => key.Name),
                new("Use", key => key.Signs && !result.IsSignerAssumed ? "signs" : Describe(key.Use)),
                new("Algorithm", key => key.Algorithm),
                new("Private key", key => key.HasPrivateKey ? "yes" : "no"),
                new(
                    "Certificate",
                    key => key.NotAfter is { } end ? $"{key.CertificateHash} to {Format.Date(end)}".Trim() : null
                ),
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

    private static Block[] Tabulate<T>(
        string heading,
        IReadOnlyList<T> rows,
        params IReadOnlyList<Column<T>> columns
    ) =>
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
                + $"With those factors, and a guess of {Format.Times(SpeedStudy.PlausibleFactor)} for other work, "
                + $"this login takes about {Format.Time(login.ServerMs)}.";
        }

        return
        [
            .. Tabulate(
                $"One login's cryptography: {Format.Time(login.TotalMs)}",
                login.Parts,
                new("Part", NameOf),
                new("Endpoint", part => part.Endpoint),
                new("Work", part => part.Work),
                new("Time", part => Format.Time(part.Ms), IsNumeric: true),
                new("Share", part => Format.Percent(part.Ms / login.TotalMs), IsNumeric: true)
            ),
            new Paragraph(
                login.Model.Assumption + (result.PasswordHashes.Count > 1 ? " The hash is the commonest one." : "")
            ),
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
            .. split.ReloadMs is { } ms
                ?
                [
                    new Paragraph(
                        $"Loading an RSA key from a PFX for every token would add {Format.Time(ms)} a login (stand-in, "
                            + "measured here)."
                    ),
                ]
                : Array.Empty<Block>(),
        ];

    private static string Describe(TimingSource? source, double? wallMs, bool? noisy) =>
        source?.InWords()
        + (noisy == true ? ", noisy" : "")
        + (wallMs is { } ms ? $"; {Format.Time(ms)} with waiting" : "");

    private static string Describe(string keyUse) => keyUse == FoundKey.ForEncryption ? "encrypts" : "could sign";

    private static string Describe(InputSummary input)
    {
        var which = input.UnreadRows > input.UnreadLines.Count ? "the first are " : "";
        var noun = input.UnreadLines.Count > 1 ? "lines" : "line";
        var lines = input.UnreadLines.Count == 0 ? "" : $": {which}{noun} {string.Join(", ", input.UnreadLines)}";
        string?[] sentences =
        [
            input.Holds is null ? "not read." : $"{input.Holds}.",
            input.Holds is not null && input.Error is not null ? "A part was not read." : null,
            input.Error,
            input.UnreadRows > 0 && input.Holds is not null
                ? $"{Format.Count(input.UnreadRows, "row")} could not be read{lines}."
                : null,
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
                ? $"new hashes are {PasswordSchemes.Describe(policy)} "
                    + $"({(realm.PolicyIsDefault ? "that version's default" : "its policy")})."
                : "the export does not show how new passwords are hashed."
        );

    private static Block[] Describe(Finding finding)
    {
        var saving = finding.SavesMs > 0 ? $" (the fix saves {Format.Time(finding.SavesMs)} a login here)" : "";
        return
        [
            new Heading($"{finding.Severity}: {finding.Id}{saving}"),
            new Bullets([finding.Message, $"Fix: {finding.Fix}"]),
        ];
    }
}
