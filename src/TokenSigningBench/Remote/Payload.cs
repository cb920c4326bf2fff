using System.Formats.Tar;

namespace TokenSigningBench.Remote;

/// <summary>The files that a host needs, and the command that starts them there.</summary>
/// <param name="Files">Each file's path here, by its name on the host.</param>
internal sealed record Payload(Dictionary<string, string> Files, string Command)
{
    private const string Program = nameof(TokenSigningBench);
    private static readonly string[] Frameworks = ["Microsoft.NETCore.App", "Microsoft.AspNetCore.App"];

    public static Payload OfFile(string path) => new(new() { [SingleFile.Name] = path }, $"./{SingleFile.Name}");

    /// <summary>A self-contained folder that was made for the host.</summary>
    public static Payload OfFolder(string folder, string platform) => new(Tool(folder, platform), $"tool/{Program}");

    /// <summary>Our libraries alone; null unless the host's own .NET can run them.</summary>
    /// <param name="runtimes">What <c>dotnet --list-runtimes</c> printed there.</param>
    public static Payload? OnRuntimeOf(string platform, string runtimes) =>
        SingleFile.Ours is null
        && Frameworks.All(name => runtimes.Contains($"{name} {Environment.Version.Major}.", StringComparison.Ordinal))
            ? new(
                Tool(Path.TrimEndingDirectorySeparator(AppContext.BaseDirectory), platform),
                $"dotnet tool/{Program}.dll"
            )
            : null;

    public async Task WriteAsync(Stream stream, CancellationToken cancellation)
    {
        // Every file may be run, as Windows has no such bit to copy.
        const UnixFileMode OwnerMayRun = UnixFileMode.UserRead | UnixFileMode.UserWrite | UnixFileMode.UserExecute;
        await using var tar = new TarWriter(stream, leaveOpen: true);
        foreach (var (name, path) in Files)
        {
            await using var content = File.OpenRead(path);
            var entry = new UstarTarEntry(TarEntryType.RegularFile, name) { DataStream = content, Mode = OwnerMayRun };
            await tar.WriteEntryAsync(entry, cancellation);
        }
    }

    // By kind of file, because a user may keep keys and results beside the program.
    private static Dictionary<string, string> Tool(string folder, string platform)
    {
        var native = new[] { platform, platform.Split('-')[0], "unix" }
            .Select(name => Path.Combine(folder, "runtimes", name))
            .Where(Directory.Exists)
            .SelectMany(runtimes => Directory.EnumerateFiles(runtimes, "*", SearchOption.AllDirectories));
        var own = Directory
            .EnumerateFiles(folder)
            .Where(path => !Path.GetFileName(path).StartsWith("AWSSDK.", StringComparison.Ordinal))
            .Where(path =>
                Path.GetExtension(path) is ".dll" or ".so" or ".dylib"
                || Path.GetFileName(path) is Program or $"{Program}.deps.json" or $"{Program}.runtimeconfig.json"
            );
        return own.Concat(native)
            .Distinct()
            .ToDictionary(path => $"tool/{Path.GetRelativePath(folder, path).Replace('\\', '/')}");
    }
}
