using TokenSigningBench.Common.Text;

namespace TokenSigningBench.Audit.Inputs;

/// <summary>
/// Past a limit there is a quick refusal that names it. Below it, time grows linearly and memory stays flat.
/// </summary>
public static class Limits
{
    /// <summary>A user or realm export, which is streamed.</summary>
    public const long ExportBytes = 2L << 30;

    /// <summary>A key, certificate or token; one line or value of an export; an HTTP reply.</summary>
    public const int ItemBytes = 4 << 20;

    /// <summary>YAML is held in memory whole.</summary>
    public const int YamlBytes = 64 << 20;

    public const int YamlAliasBytes = 16 << 20;
    public const int JsonDepth = 64;
    public const int PasswordIterations = 10_000_000;
    public const int FilesInFolder = 1000;
    public const int KeysInInput = 1000;
    public const int DistinctSettings = 100_000;

    internal static string ItemTooLarge => LargerThan(ItemBytes, "a key, certificate or token");

    public static string LineTooLong =>
        $"It has a line longer than {Format.Bytes(ItemBytes)}, "
        + "which is the limit for a key, a token, a row of a table or a line of a log.";

    internal static string LargerThan(long bytes, string what) =>
        $"It is larger than {Format.Bytes(bytes)}, which is the limit for {what}.";
}
