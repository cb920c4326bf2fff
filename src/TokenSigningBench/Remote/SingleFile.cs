using System.Diagnostics.CodeAnalysis;
using System.Text;

namespace TokenSigningBench.Remote;

/// <summary>This tool as one file that needs no .NET.</summary>
internal static class SingleFile
{
    public const string Name = "tsb";

    private const int HeaderBytes = 4096;

    /// <summary>Null unless that is how we are running.</summary>
    public static string? Ours => LocationOf(typeof(SingleFile).Assembly).Length == 0 ? Environment.ProcessPath : null;

    public static string HowToMake(string platform) =>
        $"dotnet publish src/TokenSigningBench -r {platform} -o dist/{platform}";

    /// <summary>Empty inside a single file.</summary>
    [UnconditionalSuppressMessage(
        "SingleFile",
        "IL3000",
        Justification = "The empty string is how a single file is recognised."
    )]
    public static string LocationOf(System.Reflection.Assembly assembly) => assembly.Location;

    /// <summary>
    /// The runtime identifier that a program is for, by its ELF or Mach-O header; null if it has neither.
    /// </summary>
    public static string? PlatformOf(string path)
    {
        using var file = File.OpenRead(path);
        var header = new byte[HeaderBytes];
        file.ReadAtLeast(header, HeaderBytes, throwOnEndOfStream: false);
        var linux = Encoding.ASCII.GetString(header).Contains("ld-musl", StringComparison.Ordinal)
            ? "linux-musl"
            : "linux";
        return (header, header[18]) switch
        {
            ([0x7F, (byte)'E', (byte)'L', (byte)'F', ..], 62) => $"{linux}-x64",
            ([0x7F, (byte)'E', (byte)'L', (byte)'F', ..], 183) => $"{linux}-arm64",
            ([0x7F, (byte)'E', (byte)'L', (byte)'F', ..], 40) => $"{linux}-arm",
            ([0xCF, 0xFA, 0xED, 0xFE, 7, ..], _) => "osx-x64",
            ([0xCF, 0xFA, 0xED, 0xFE, 12, ..], _) => "osx-arm64",
            _ => null,
        };
    }
}
