using System.Text.Json;
using TokenSigningBench.Audit.Inputs.JsonFiles;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Crypto.Servers;

namespace TokenSigningBench.Audit.Inputs.Tables;

/// <summary>
/// A row of Keycloak's CREDENTIAL table (CredentialEntity.java). Its two JSON cells are known by content, so need no
/// header.
/// </summary>
internal static class CredentialRow
{
    private const string Iterations = "hashIterations";

    private static readonly ServerClue Clue = new(KeycloakProfile.Instance, "there is its CREDENTIAL table");

    // Old passwords and recovery codes are hashed too, but a login does not check them.
    private static readonly string[] OtherTypes =
    [
        "password-history",
        "recovery-authn-codes",
        "otp",
        "totp",
        "hotp",
        "webauthn",
        "webauthn-passwordless",
    ];

    public static bool Recognises(Row row) =>
        row.Has(Column.CredentialData) || (row.Columns.Count == 0 && row.Cells.Any(IsCredentialData));

    public static RowOutcome Read(Row row, InputContents contents)
    {
        var isPassword =
            row.IsAligned && row.Has(Column.Type)
                ? row.Values(Column.Type).Contains("password")
                : !row.Cells.Any(OtherTypes.Contains)
                    && row.Cells.Any(cell => cell.Contains(Iterations, StringComparison.Ordinal));
        if (!isPassword)
            return RowOutcome.Other;

        var objects = row.Cells.Where(cell => cell.StartsWith('{')).Select(JsonMembers.ParseOrNothing).ToList();
        JsonElement With(string member) => objects.Find(json => json.Text(member) is not null);

        contents.Clues.Add(Clue);
        if (KeycloakPasswords.Stored(With(Iterations), With("value"), "value") is not { } stored)
            return RowOutcome.Unread;
        contents.Add(stored.Setting);
        return RowOutcome.Counted;
    }

    // A password's, a one-time password's or a passkey's.
    private static bool IsCredentialData(string cell) =>
        cell.StartsWith('{')
        && JsonMembers.ParseOrNothing(cell) is var json
        && (json.Text(Iterations) ?? json.Text("subType") ?? json.Text("aaguid")) is not null;
}
