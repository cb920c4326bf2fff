using System.Net;
using System.Text.Encodings.Web;
using System.Text.RegularExpressions;

namespace TokenSigningBench.Client;

/// <summary>Takes secrets out of a server's words, in every form in which they were sent or may come back.</summary>
internal static partial class SecretMask
{
    private const string Hidden = "***";

    public static string Apply(string text, IEnumerable<string?> secrets)
    {
        // The longest go first, as one secret may be a part of another. Percent-encoding comes in either case.
        var spellings = secrets.OfType<string>().Where(secret => secret.Length > 0).SelectMany(Spellings).Distinct();
        text = Token().Replace(text, Hidden);
        foreach (var spelling in spellings.OrderByDescending(spelling => spelling.Length))
            text = text.Replace(spelling, Hidden, StringComparison.OrdinalIgnoreCase);
        return UserInformation().Replace(text, $"://{Hidden}@");
    }

    private static string[] Spellings(string secret) =>
        [
            secret,
            WebUtility.UrlEncode(secret),
            Uri.EscapeDataString(secret),
            Uri.EscapeDataString(secret).Replace("%20", "+", StringComparison.Ordinal),
            WebUtility.HtmlEncode(secret),
            JavaScriptEncoder.Default.Encode(secret),
            JavaScriptEncoder.UnsafeRelaxedJsonEscaping.Encode(secret),
        ];

    // Any JWT, whole or cut short, which covers every client assertion that we made.
    [GeneratedRegex(@"eyJ[\w-]{10,}(?:\.[\w-]*){0,4}", RegexOptions.NonBacktracking)]
    private static partial Regex Token();

    [GeneratedRegex(@"://[^/\s]*@", RegexOptions.NonBacktracking)]
    private static partial Regex UserInformation();
}
