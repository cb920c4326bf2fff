using System.Net;
using System.Text.RegularExpressions;

namespace TokenSigningBench.Core.Inputs.TextFiles;

/// <summary>
/// Undoes the escaping of JSON, C, shells, URLs and XML, and the invisible characters that copying from a page or a terminal
/// adds.
/// </summary>
internal static partial class Escapes
{
    private static readonly System.Buffers.SearchValues<char> Starts = System.Buffers.SearchValues.Create("\\%&\e");

    public static string Undo(string text, InputContents contents) =>
        text.AsSpan().ContainsAny(Starts) || !System.Text.Ascii.IsValid(text)
            ? Escape()
                .Replace(
                    text,
                    match =>
                    {
                        var (plain, kind) = match.Value switch
                        {
                            ['%', ..] => (Uri.UnescapeDataString(match.Value), "URL encoding"),
                            ['&', ..] => (WebUtility.HtmlDecode(match.Value), "XML entities"),
                            ['\\', .., 'n'] => ("\n", "escaped line breaks"),
                            ['\\', .., 'r'] => ("", "escaped line breaks"),
                            ['\\', 'u', ..] => (((char)Convert.ToInt32(match.Value[2..], 16)).ToString(), "backslash escapes"),
                            ['\\', .., var last] => (last.ToString(), "backslash escapes"),
                            "\u00a0" => (" ", "invisible characters"),
                            _ => ("", "invisible characters"),
                        };
                        contents.Normalised(kind);
                        return plain;
                    }
                )
            : text;

    [GeneratedRegex(
        """\\{1,4}[nr/$"]|\\u00[0-7][0-9A-Fa-f]|%[0-7][0-9A-Fa-f]|&(?:#[0-9]{1,3}|#x[0-9A-Fa-f]{1,2}|quot|amp);|\e\[[0-9;]{0,20}[mK]|[\u00a0\u00ad\u200b-\u200f\u2060\ufeff]"""
    )]
    private static partial Regex Escape();
}
