using System.Text.RegularExpressions;
using TokenSigningBench.Diagnostics.Model;

namespace TokenSigningBench.Diagnostics.Privacy;

/// <summary>
/// Makes a server's message fit to print. It keeps error codes and the ordinary words of Data/words.txt, and nothing
/// else.
/// </summary>
internal static partial class MessageMask
{
    private const string Hidden = "…";
    private const int LongestRead = 4000;
    private const int LongestWritten = 240;

    private static readonly HashSet<string> Words = new(
        DataFile
            .Text("words.txt")
            .Split('\n')
            .Where(line => !line.StartsWith('#'))
            .SelectMany(line => line.TrimEnd().Split(' ')),
        StringComparer.OrdinalIgnoreCase
    );

    // The fields in which OAuth, Keycloak and IdentityServer state a reason.
    private static readonly HashSet<string> Reasons = new(
        [
            "type",
            "error",
            "error_description",
            "ErrorDescription",
            "error_uri",
            "reason",
            "message",
            "details",
            "detail",
        ],
        StringComparer.OrdinalIgnoreCase
    );

    public static string Of(string message)
    {
        var text = message[..Math.Min(message.Length, LongestRead)];
        text = Field()
            .Replace(text, field => Reasons.Contains(field.Groups["key"].Value) ? Reason(field) : Unnamed(field));
        text = Quoted()
            .Replace(text, quoted => IsParameter(quoted.Groups["value"].Value) ? quoted.Groups["value"].Value : Hidden);
        text = Token().Replace(text, token => Keep(token.Value));
        text = Debris().Replace(Spaces().Replace(text, " "), "");
        text = HiddenRun().Replace(text, Hidden).TrimStart('…', ' ', ':', ',', '.', ')').TrimEnd(' ', ':', ',', '(');
        if (text.Length <= LongestWritten)
            return text;

        var lastBreak = text.LastIndexOfAny([' ', ','], LongestWritten);
        return $"{text[..(lastBreak > 0 ? lastBreak : LongestWritten)]} {Hidden}";
    }

    /// <summary>
    /// It is an ordinary word, or several run together, as in <c>ValidIssuer</c> or <c>invalid_grant</c>.
    /// </summary>
    internal static bool IsOrdinary(string word) =>
        Words.Contains(word)
        || (
            Compound().Match(word) is { Success: true } parts
            && parts.Groups["part"].Captures.All(part => Words.Contains(part.Value))
        );

    private static string Reason(Match field) =>
        field.Groups["value"].Value is "" or "null" ? " " : $" {field.Groups["key"]}: {field.Groups["value"]}, ";

    // A list of fields tells nothing without their values, but a sentence needs its labels.
    private static string Unnamed(Match field) =>
        field.Value.Contains(": '", StringComparison.Ordinal) ? $"{field.Groups["key"]}: {Hidden}" : " ";

    // Any other quoted text is a value, even if it is made of ordinary words.
    private static bool IsParameter(string value) =>
        value.Contains('_', StringComparison.Ordinal) && Words.Contains(value);

    private static string Keep(string token)
    {
        var word = token.TrimEnd('.', ':', '!', '?');
        var kept =
            word.Length == 0 || IsOrdinary(word) ? word
            : Code().Match(word) is { Success: true } code ? code.Value
            : Hidden;
        return kept + token[word.Length..];
    }

    // A quoted value, JSON's literal or list, or a bare value, which in a connection string runs to its semicolon.
    [GeneratedRegex(
        """
            (?<![\w$.])(?:
              "?(?<key>[\w$.]+)"?\x20?[=:]\x20?(?:"(?<value>(?>[^"\\]+|\\.)*)"|'(?<value>[^'\n]*)')
              | "(?<key>[\w$.]+)"\x20?:\x20?(?:\[[^]]*\]|[\w.+-]*)
              | (?<key>[\w$.]+)\x20?=\x20?(?<value>[^;=\n]*(?=;)|[^\s,]*)
            )[,;]?
            """,
        RegexOptions.IgnorePatternWhitespace
    )]
    private static partial Regex Field();

    [GeneratedRegex(
        """(?<!\w)(?:"(?<value>[^"]*)"?|'(?<value>.*?)(?:'(?!\w)|$)|`(?<value>[^`]*)`|\[(?<value>[^][]*)\]|<(?<value>[^<>]*)>)""",
        RegexOptions.Multiline
    )]
    private static partial Regex Quoted();

    // It passes over an HTTP status, which is known by the word before it.
    [GeneratedRegex(
        @"(?<![^\s,;(){}\[\]|])(?!(?<=(?i:HTTP|status|code|success):? )[45][0-9]{2}\.?(?:\s|$))[^\s,;(){}\[\]|]+"
    )]
    private static partial Regex Token();

    // Two words with a hyphen or an apostrophe, a code in one case, or a name in code. A longer chain of words may be a
    // passphrase.
    [GeneratedRegex(
        """
            ^(?:(?<part>[A-Za-z]+)(?:-(?<part>[a-z]+)|'[st])
              | (?<part>[a-z]+)(?:_(?<part>[a-z]+)){1,4}
              | (?<part>[A-Z]+)(?:_(?<part>[A-Z]+)){1,4}
              | I?(?:\.?(?<part>[A-Z][a-z]+)){2,8}
            )$
            """,
        RegexOptions.IgnorePatternWhitespace
    )]
    private static partial Regex Compound();

    // Those of IdentityModel, OpenIddict, Entra, Keycloak and Oracle; a SQLSTATE; an HRESULT; a socket's error.
    [GeneratedRegex(
        @"(?<!\w)(?:IDX[0-9]{5}|ID[0-9]{4}|AADSTS[0-9]{5,7}|(?:KC-SERVICES|ISPN|ARJUNA|ORA-)[0-9]{4,6})(?!\w)"
            + @"|^(?:[0-9]{2}[A-Z][0-9]{2}|0x800[0-9A-F]{5}|E(?:CONN[A-Z]+|TIMEDOUT|NOTFOUND|ACCES))$"
    )]
    private static partial Regex Code();

    [GeneratedRegex(@"[\s{}\[\]|]+")]
    private static partial Regex Spaces();

    [GeneratedRegex(@" ?\([ …,]*\)|(?<=\.) ?[,.]| (?=[,.;])|,(?= ?[,.])")]
    private static partial Regex Debris();

    [GeneratedRegex("…(?:[ ,;:]*…)+")]
    private static partial Regex HiddenRun();
}
