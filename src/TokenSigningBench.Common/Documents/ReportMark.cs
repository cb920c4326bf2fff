using System.Security.Cryptography;
using System.Text;
using TokenSigningBench.Common.Files;

namespace TokenSigningBench.Common.Documents;

/// <summary>
/// The comment that ends a report or a chart. Its checksum shows that nobody has edited the file, which may then be
/// replaced.
/// </summary>
public static class ReportMark
{
    private const int LargestReportBytes = 64 << 20;

    public static string Append(string text) => text + For(text);

    /// <summary>Whether writing a report there loses nothing.</summary>
    public static bool MayReplace(string path)
    {
        if (!SmallFile.HasContent(path))
            return !Path.Exists(path) || IsEmptyFile(path);
        if (new FileInfo(path).Length > LargestReportBytes)
            return false;

        var text = File.ReadAllText(path);
        return text == Append(text[..Math.Max(0, text.Length - For("").Length)]);
    }

    private static string For(string text) =>
        "\n<!-- tsb may replace this file until it is edited. "
        + $"{Convert.ToHexStringLower(SHA256.HashData(Encoding.UTF8.GetBytes(text)))[..16]} -->\n";

    // As mktemp leaves one. .NET does not tell a file's type, but a device or a pipe has no length to set.
    private static bool IsEmptyFile(string path)
    {
        try
        {
            using var file = new FileStream(path, FileMode.Open, FileAccess.ReadWrite);
            file.SetLength(file.Length);
            return true;
        }
        catch (Exception error) when (error is NotSupportedException or ArgumentException || FileErrors.Is(error))
        {
            return false;
        }
    }
}
