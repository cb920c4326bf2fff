using System.Formats.Tar;
using System.Runtime.InteropServices;
using TokenSigningBench.Core;

namespace TokenSigningBench.Remote;

/// <summary>The files that a host needs, and the command that starts them there.</summary>
/// <param name="Files">Each file's path here, by its name on the host.</param>
internal sealed record Payload(Dictionary<string, string> Files, string Command)
{
    private const string Program = nameof(TokenSigningBench);
    private static readonly string[] Frameworks = ["Microsoft.NETCore.App", "Microsoft.AspNetCore.App"];

    public static bool IsSelfContained =>
        Path.TrimEndingDirectorySeparator(RuntimeEnvironment.GetRuntimeDirectory())
        == Path.TrimEndingDirectorySeparator(AppContext.BaseDirectory);

    /// <param name="platform">The host's runtime identifier, such as <c>linux-arm64</c>.</param>
    /// <param name="runtimes">What <c>dotnet --list-runtimes</c> printed there.</param>
    public static Payload For(string platform, string runtimes, string? bundle)
    {
        var ours = Path.TrimEndingDirectorySeparator(AppContext.BaseDirectory);
        var core = Path.TrimEndingDirectorySeparator(RuntimeEnvironment.GetRuntimeDirectory());
        var tool = Tool(ours, platform);
        if (CanUse(runtimes))
            return new(tool, $"dotnet tool/{Program}.dll");
        if (bundle is not null && IsFor(bundle, platform))
            return new(Tool(bundle, platform), $"tool/{Program}");
        if (bundle is not null && platform != OurPlatform())
        {
            throw new InputException(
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
        if (IsSelfContained)
            return new(tool, $"tool/{Program}");

        var root = Path.GetFullPath(Path.Combine(core, "..", "..", ".."));
        var web = Path.GetDirectoryName(typeof(Microsoft.AspNetCore.Http.HttpContext).Assembly.Location) ?? core;
        var runtime = new[] { Path.Combine(root, "host"), core, web }
            .SelectMany(folder => Directory.EnumerateFiles(folder, "*", SearchOption.AllDirectories))
            .Append(Path.Combine(root, "dotnet"));
        return new(tool.Concat(Named("runtime", root, runtime)).ToDictionary(), $"runtime/dotnet tool/{Program}.dll");
    }

    /// <summary>Whether neither the host's runtime nor ours can run the tool there.</summary>
    public static bool NeedsBundle(string platform, string runtimes) => !CanUse(runtimes) && platform != OurPlatform();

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

    private static bool CanUse(string runtimes) =>
        !IsSelfContained && Frameworks.All(name => runtimes.Contains($"{name} {Environment.Version.Major}.", StringComparison.Ordinal));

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
        return Named("tool", folder, own.Concat(native));
    }

    public static bool IsFor(string bundle, string platform)
    {
        var manifest = Path.Combine(bundle, $"{Program}.deps.json");
        return File.Exists(manifest) && File.ReadAllText(manifest).Contains($"/{platform}\": {{", StringComparison.Ordinal);
    }

    private static Dictionary<string, string> Named(string prefix, string root, IEnumerable<string> paths) =>
        paths.Distinct().ToDictionary(path => $"{prefix}/{Path.GetRelativePath(root, path).Replace('\\', '/')}");

    public static string Publish(string platform) =>
        $"dotnet publish src/{Program} -c Release -r {platform} --self-contained -p:NuGetLockFilePath=obj/publish.lock.json -o bundle";

    private static string OurPlatform()
    {
        var cpu = RuntimeInformation.ProcessArchitecture.ToString().ToLowerInvariant();
        if (OperatingSystem.IsLinux())
            return Directory.EnumerateFiles("/lib", "ld-musl-*").Any() ? $"linux-musl-{cpu}" : $"linux-{cpu}";
        return OperatingSystem.IsMacOS() ? $"osx-{cpu}" : $"win-{cpu}";
    }
}
