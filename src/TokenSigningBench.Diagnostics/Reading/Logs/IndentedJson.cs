using System.Text;
using TokenSigningBench.Audit.Inputs;

namespace TokenSigningBench.Diagnostics.Reading.Logs;

/// <summary>
/// A log of JSON entries that each take several lines, as jq and the console logger's Indented option write them, or an
/// array of them.
/// </summary>
internal static class IndentedJson
{
    /// <summary>
    /// Puts each entry on its first line, and leaves its others empty so that lines keep their numbers. Any other log
    /// is left alone.
    /// </summary>
    public static IEnumerable<string> Join(IEnumerable<string> lines)
    {
        var entry = new StringBuilder();
        var (closing, taken) = ("", 0);
        bool? isIndented = null;
        foreach (var line in lines)
        {
            isIndented ??= string.IsNullOrWhiteSpace(line) ? null : line.Trim() is "[" or "{";
            if (isIndented != true)
            {
                yield return line;
                continue;
            }

            // An entry ends at the brace that is as far in as its first.
            if (taken++ == 0)
                closing = line.Trim() == "{" ? line.TrimEnd().Replace('{', '}') : "";
            entry.Append(line.AsSpan().Trim());
            if (!line.StartsWith(closing, StringComparison.Ordinal) && entry.Length <= Limits.ItemBytes)
                continue;

            yield return entry.ToString().TrimEnd(',') is not ("[" or "]") and var text ? text : "";
            entry.Clear();
            while (--taken > 0)
                yield return "";
        }

        if (entry.Length > 0)
            yield return entry.ToString();
    }
}
