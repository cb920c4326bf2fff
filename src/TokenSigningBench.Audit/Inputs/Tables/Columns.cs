using System.Text.RegularExpressions;

namespace TokenSigningBench.Audit.Inputs.Tables;

/// <summary>What a column holds, as far as its name tells.</summary>
public enum Column
{
    Other,
    User,
    Password,
    ClientSecret,
    CredentialData,
    Type,
    DataProtected,
}

/// <summary>Knows columns by name, in any case and with any separator between the words.</summary>
public static partial class Columns
{
    public static Column Of(string name) =>
        name.Trim().Trim('"', '`', '[', ']', '*', ':', ' ') switch
        {
            var bare when Password().IsMatch(bare) => Column.Password,
            var bare when User().IsMatch(bare) => Column.User,
            var bare when ClientSecret().IsMatch(bare) => Column.ClientSecret,
            var bare when CredentialData().IsMatch(bare) => Column.CredentialData,
            var bare when DataProtected().IsMatch(bare) => Column.DataProtected,
            var bare when bare.Equals("type", StringComparison.OrdinalIgnoreCase) => Column.Type,
            _ => Column.Other,
        };

    /// <summary>Whether the column shows what its table is.</summary>
    public static bool IsTelling(Column column) => column is not (Column.Other or Column.Type or Column.User);

    [GeneratedRegex(
        @"^(?:\w+\.)?(?:(?:user|login|account|member)(?:[ _-]?(?:name|e-?mail))?|e-?mail(?:[ _-]?address)?|upn)$",
        RegexOptions.IgnoreCase
    )]
    private static partial Regex User();

    // Only whole names: PasswordSalt, MustChangePassword and OldPasswordHash hold nothing that a login checks.
    [GeneratedRegex(
        @"^(?:\w+\.)?(?:(?:(?:user|account|login|member|test|plain|hashed|encrypted|crypted|encoded|stored)[ _-]?)?(?:password|passwd|pwd|pw|pass)(?:[ _-]?(?:hash|hashed|digest|value))?|hash)$",
        RegexOptions.IgnoreCase
    )]
    private static partial Regex Password();

    [GeneratedRegex(@"^(?:\w+\.)?client[ _-]?secret(?:[ _-]?hash)?$", RegexOptions.IgnoreCase)]
    private static partial Regex ClientSecret();

    [GeneratedRegex(@"^(?:\w+\.)?credential[ _-]?data$", RegexOptions.IgnoreCase)]
    private static partial Regex CredentialData();

    [GeneratedRegex(@"^(?:\w+\.)?data[ _-]?protected$", RegexOptions.IgnoreCase)]
    private static partial Regex DataProtected();
}
