using System.Formats.Tar;
using System.Runtime.InteropServices;
using TokenSigningBench.Core;

namespace TokenSigningBench.Remote;

/// <summary>The files that a host needs, and the command that starts them there.</summary>
/// <param name="Files">Each file's path here, and its name on the host.</param>
internal sealed record Payload(IReadOnlyList<(string Path, string Name)> Files, string Command)
{
    private const string Program = nameof(TokenSigningBench);
    private static readonly string[] Frameworks = ["Microsoft.NETCore.App", "Microsoft.AspNetCore.App"];

    /// <param name="platform">The host's runtime identifier, such as <c>linux-arm64</c>.</param>
    /// <param name="runtimes">What <c>dotnet --list-runtimes</c> printed there.</param>
    public static Payload For(string platform, string runtimes, string? bundle)
    {
        var ours = Path.GetDirectoryName(typeof(Payload).Assembly.Location)!;
        var core = Path.TrimEndingDirectorySeparator(RuntimeEnvironment.GetRuntimeDirectory());
        var (isSelfContained, tool) = (core == ours, Tool(ours, platform));
        if (
            !isSelfContained
            && Frameworks.All(framework => runtimes.Contains($"{framework} {Environment.Version.Major}.", StringComparison.Ordinal))
        )
        {
            return new(tool, $"dotnet tool/{Program}.dll");
        }
        if (bundle is not null && (platform != OurPlatform() || IsFor(bundle, platform)))
        {
            return IsFor(bundle, platform)
                ? new(Tool(bundle, platform), $"tool/{Program}")
                : throw new InputException(
                    $"--bundle {bundle} is not a self-contained publish for {platform}. Make one with: {Publish(platform)}"
                );
        }

        if (platform != OurPlatform())
        {
            throw new InputException(
                $"It is {platform} and lacks .NET {Environment.Version.Major} with ASP.NET Core, so ours cannot run there. "
                    + $"In a checkout, run '{Publish(platform)}', then add --bundle bundle"
            );
        }
        if (isSelfContained)
            return new(tool, $"tool/{Program}");

        var root = Path.GetFullPath(Path.Combine(core, "..", "..", ".."));
        var web = Path.GetDirectoryName(typeof(Microsoft.AspNetCore.Http.HttpContext).Assembly.Location)!;
        var runtime = new[] { Path.Combine(root, "host"), core, web }
            .SelectMany(folder => Directory.EnumerateFiles(folder, "*", SearchOption.AllDirectories))
            .Append(Path.Combine(root, "dotnet"));
        return new([.. tool, .. runtime.Select(path => (path, Named("runtime", root, path)))], $"runtime/dotnet tool/{Program}.dll");
    }

    public async Task WriteAsync(Stream stream, CancellationToken cancellation)
    {
        // Every file may be run, as Windows has no such bit to copy.
        await using var tar = new TarWriter(stream, leaveOpen: true);
        foreach (var (path, name) in Files)
        {
            await using var content = File.OpenRead(path);
            await tar.WriteEntryAsync(
                new UstarTarEntry(TarEntryType.RegularFile, name)
                {
                    DataStream = content,
                    Mode = UnixFileMode.UserRead | UnixFileMode.UserWrite | UnixFileMode.UserExecute,
                },
                cancellation
            );
        }
    }

    // By kind of file, because a user may keep keys and results beside the program.
    private static List<(string Path, string Name)> Tool(string folder, string platform)
    {
        var native = new[] { platform, platform.Split('-')[0], "unix" }
            .Select(name => Path.Combine(folder, "runtimes", name))
            .Where(Directory.Exists)
            .SelectMany(runtimes => Directory.EnumerateFiles(runtimes, "*", SearchOption.AllDirectories));
        var own = Directory
            .EnumerateFiles(folder)
            .Where(path =>
                Path.GetExtension(path) is ".dll" or ".so" or ".dylib"
                || Path.GetFileName(path) is Program or $"{Program}.deps.json" or $"{Program}.runtimeconfig.json"
            );
        return [.. own.Concat(native).Select(path => (path, Named("tool", folder, path)))];
    }

    private static bool IsFor(string bundle, string platform) =>
        Path.Combine(bundle, $"{Program}.deps.json") is var manifest
        && File.Exists(manifest)
        && File.ReadAllText(manifest).Contains($"/{platform}\": {{", StringComparison.Ordinal);

    private static string Named(string prefix, string root, string path) =>
        $"{prefix}/{Path.GetRelativePath(root, path).Replace('\\', '/')}";

    private static string Publish(string platform) =>
        $"dotnet publish src/{Program} -c Release -r {platform} --self-contained -p:NuGetLockFilePath=obj/publish.lock.json -o bundle";

    private static string OurPlatform()
    {
        var system =
            OperatingSystem.IsMacOS() ? "osx"
            : !OperatingSystem.IsLinux() ? "win"
            : Directory.EnumerateFiles("/lib", "ld-musl-*").Any() ? "linux-musl"
            : "linux";
        return $"{system}-{RuntimeInformation.ProcessArchitecture.ToString().ToLowerInvariant()}";
    }
}
