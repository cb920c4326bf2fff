namespace TokenSigningBench.Audit.Inputs.TextFiles;

public static class Base64Text
{
    /// <summary>
    /// Null if the text is not base64. Convert and Base64Url each take one alphabet, and this takes either, padded or
    /// not.
    /// </summary>
    public static byte[]? Decode(string? text)
    {
        if (text is null)
            return null;

        var bare = string.Concat(text.Split((char[]?)null)).TrimEnd('=').Replace('-', '+').Replace('_', '/');
        var bytes = new byte[Length(bare)];
        return Convert.TryFromBase64String(bare.PadRight((bare.Length + 3) & ~3, '='), bytes, out _) ? bytes : null;
    }

    /// <summary>How many bytes the text stands for.</summary>
    public static int Length(ReadOnlySpan<char> text) => (int)(text.TrimEnd('=').Length * 3L / 4);
}
