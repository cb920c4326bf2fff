using System.Buffers;
using TokenSigningBench.Audit.Inputs.Hashes;
using TokenSigningBench.Audit.Inputs.JsonFiles;
using TokenSigningBench.Audit.Inputs.TextFiles;
using TokenSigningBench.Crypto.Servers;

namespace TokenSigningBench.Audit.Inputs.Tables;

/// <summary>
/// Says what a row holds. Every container comes here, so one table gives one answer however it was saved.
/// </summary>
internal static class RowReader
{
    // Nothing shorter is a key or a token.
    private const int ShortestItem = 60;

    // Base64 of the header of every payload under ASP.NET Core's data protection.
    private const string ProtectedPrefix = "CfDJ8";

    private static readonly ServerClue OpenIddict = new(OpenIddictProfile.Instance, "there are hashed client secrets");

    // A full search of every cell would take minutes for a million rows.
    private static readonly SearchValues<string> ItemMarks = SearchValues.Create(
        ["BEGIN", "eyJ", "ewog", "ew0K", "LS0tLS1", "MI", "MC4C", "MHc", "MFk", "kty", "Modulus", "lgorithm", "-Key:"],
        StringComparison.Ordinal
    );

    public static RowOutcome Read(Row row, InputContents contents)
    {
        if (CredentialRow.Recognises(row))
            return CredentialRow.Read(row, contents);
        if (
            row.Has(Column.DataProtected)
            && row.Cells.Any(cell => cell.StartsWith(ProtectedPrefix, StringComparison.Ordinal))
        )
        {
            contents.Fail(JsonKeyReader.UnderDataProtection);
        }
        if (row.Has(Column.Password))
            return ReadUser(row, contents);
        if (row.Has(Column.ClientSecret) || IsUnnamedApplication(row))
            return ReadClient(row, contents);
        if (HashFormats.Count(Escapes.Undo(row.Text, contents), contents))
            return RowOutcome.Counted;
        return row.Columns.Count == 0 ? RowOutcome.Unknown : RowOutcome.Other;
    }

    /// <summary>Reads the keys and tokens among the cells.</summary>
    public static void ReadItems(Row row, InputContents contents, int depth)
    {
        if (row.Has(Column.CredentialData))
            return;

        foreach (var cell in row.Cells)
        {
            if (cell.Length >= ShortestItem && cell.AsSpan().ContainsAny(ItemMarks) && !HashFormats.Find(cell).Any())
                TextScanner.ScanItems(cell, contents, depth + 1);
        }
    }

    private static RowOutcome ReadUser(Row row, InputContents contents)
    {
        if (row.Has(Column.ClientSecret) && row.IsAligned)
            ReadClient(row, contents);

        var outcome = RowOutcome.Other;
        foreach (var value in row.Values(Column.Password).Where(value => !IsNoPassword(value)))
        {
            if (HashFormats.Count(Escapes.Undo(value, contents), contents))
                return RowOutcome.Counted;
            outcome = RowOutcome.Unread;
        }

        return outcome;
    }

    // As database clients print a null. Such a user logs in elsewhere, or not yet.
    private static bool IsNoPassword(string value) =>
        value is "NULL" or "null" or @"\N" or "(null)" or "[NULL]" or "<null>";

    private static RowOutcome ReadClient(Row row, InputContents contents)
    {
        foreach (
            var hash in row.Values(Column.ClientSecret)
                .SelectMany(value => HashFormats.Find(Escapes.Undo(value, contents)))
        )
        {
            contents.AddClientSecret(hash.Setting);

            // OpenIddict stores a secret in the layout of ASP.NET Core Identity's hashes
            // (OpenIddictApplicationManager.cs).
            if (hash.Clue is not null)
                contents.Clues.Add(OpenIddict);
        }

        return RowOutcome.Other;
    }

    // OpenIddictApplications with no header still has its ClientType, or permissions such as "ept:token".
    private static bool IsUnnamedApplication(Row row) =>
        row.Columns.Count == 0
        && row.Cells.Any(cell => cell == "confidential" || cell.Contains("\"ept:", StringComparison.Ordinal));
}
