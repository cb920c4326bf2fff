namespace TokenSigningBench.Output;

/// <summary>A path as one word of a command that is printed to be pasted.</summary>
internal static class ShellWord
{
    public static string Quote(string text)
    {
        var isWindows = OperatingSystem.IsWindows();
        var isPlain = text.All(letter =>
            char.IsLetterOrDigit(letter) || "/._-:+@".Contains(letter) || (isWindows && letter == '\\')
        );

        // PowerShell doubles a quote, and a POSIX shell must leave the quotes to write one.
        return isPlain ? text : $"'{text.Replace("'", isWindows ? "''" : @"'\''", StringComparison.Ordinal)}'";
    }
}
