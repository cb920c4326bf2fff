using System.Buffers;
using System.Net;
using System.Text;
using System.Text.RegularExpressions;

namespace TokenSigningBench.Audit.Inputs.TextFiles;

/// <summary>
/// Undoes the escaping of JSON, C, shells, URLs and XML, and the invisible characters that copying from a page or a
/// terminal adds. Regex.Unescape throws at a Windows path and knows no doubled backslashes, so only the escapes that
/// hide keys are undone.
/// </summary>
internal static partial class Escapes
{
    private static readonly SearchValues<char> Starts = SearchValues.Create("\\%&\e");

    public static string Undo(string text, InputContents contents)
    {
        // This runs on every row of a table, and most have nothing to undo.
        var isPlain = Ascii.IsValid(text) && !text.ContainsAny(Starts);
        return isPlain ? text : Escape().Replace(text, escape => Plain(escape.Value, contents));
    }

    private static string Plain(string escape, InputContents contents)
    {
        var (plain, kind) = escape switch
        {
            ['%', ..] => (Uri.UnescapeDataString(escape), "URL encoding"),
            ['&', ..] => (WebUtility.HtmlDecode(escape), "XML entities"),
            ['\\', .., 'n'] => ("\n", "escaped line breaks"),
            ['\\', .., 'r'] => ("", "escaped line breaks"),
            ['\\', 'u', ..] => (Regex.Unescape(escape), "backslash escapes"),
            ['\\', ..] => (escape[^1..], "backslash escapes"),
            "\u00a0" => (" ", "invisible characters"),
            _ => ("", "invisible characters"),
        };
        contents.Normalised(kind);
        return plain;
    }

    [GeneratedRegex(
        """\\{1,4}[nr/$"]|\\u00[0-7][0-9A-Fa-f]|%[0-7][0-9A-Fa-f]|&(?:#[0-9]{1,3}|#x[0-9A-Fa-f]{1,2}|quot|amp|lt|gt);|\e\[[0-9;]{0,20}[mK]|[\u00a0\u00ad\u200b-\u200f\u2060\ufeff]"""
    )]
    private static partial Regex Escape();
}
