using System.ComponentModel;
using CliWrap;
using CliWrap.Buffered;
using TokenSigningBench.Common.Text;

namespace TokenSigningBench.Remote;

/// <summary>
/// Copies of this tool for hosts with no .NET. The runtime here is never sent, as a distribution's own build may not
/// run elsewhere.
/// </summary>
/// <param name="given">The user's own single file, or its folder.</param>
internal sealed class Bundles(string? given, Action<string> progress) : IDisposable
{
    private const string Program = nameof(TokenSigningBench);

    private static readonly string[] Possible =
    [
        "linux-x64",
        "linux-arm64",
        "linux-arm",
        "linux-musl-x64",
        "linux-musl-arm64",
        "osx-x64",
        "osx-arm64",
    ];

    private readonly Lazy<DirectoryInfo> _scratch = new(() => Directory.CreateTempSubdirectory("tsb-bundles-"));
    private readonly HashSet<string> _toMake = [];
    private readonly Dictionary<string, string> _made = [];

    private string? Given => Directory.Exists(given) ? Path.Combine(given, SingleFile.Name) : given;

    /// <summary>What to send to a host. A bundle is made now only if nothing else could run there.</summary>
    /// <param name="runtimes">What <c>dotnet --list-runtimes</c> printed there.</param>
    public async Task<Payload> PayloadAsync(string platform, string runtimes, CancellationToken cancellation)
    {
        if (Payload.OnRuntimeOf(platform, runtimes) is { } libraries)
            return libraries;
        if (FileFor(platform) is { } file)
            return Payload.OfFile(file);

        if (!_made.ContainsKey(platform))
        {
            await CheckAsync([platform], cancellation);
            await MakeAsync(cancellation);
        }

        return Payload.OfFolder(_made[platform], platform);
    }

    /// <summary>
    /// For hosts that will have no .NET: finds which bundles must be made, and says so, or refuses if they cannot be.
    /// </summary>
    public async Task CheckAsync(IReadOnlyList<string> platforms, CancellationToken cancellation)
    {
        if (given is not null && !platforms.Any(platform => IsFor(Given, platform)))
        {
            throw new InputException(
                $"--bundle {given} is not tsb's single file for {Format.List(platforms.Distinct(), "or")}. "
                    + $"Make it with: {SingleFile.HowToMake(platforms[0])}"
            );
        }

        _toMake.Clear();
        _toMake.UnionWith(platforms.Where(platform => FileFor(platform) is null));
        if (_toMake.Count == 0)
            return;

        var names = Format.List(_toMake);
        if (SingleFile.Ours is not null || !_toMake.IsSubsetOf(Possible) || !await HasSdkAsync(cancellation))
        {
            throw new InputException(
                $"To run on {names}, run '{SingleFile.HowToMake(_toMake.First())}' in a checkout, "
                    + $"then add --bundle dist/{_toMake.First()}"
            );
        }
        progress($"The .NET SDK here will fetch the runtime for {names} from your NuGet source.");
    }

    public async Task MakeAsync(CancellationToken cancellation)
    {
        foreach (var platform in _toMake)
        {
            progress($"Packing the tool for {platform}");
            var folder = Path.Combine(_scratch.Value.FullName, platform);
            await PublishAsync(platform, folder, cancellation);
            _made[platform] = folder;
        }
    }

    public void Dispose()
    {
        if (_scratch.IsValueCreated)
            _scratch.Value.Delete(recursive: true);
    }

    // The SDK publishes an empty program that has our name and our libraries, and then our own code takes its place.
    private static async Task PublishAsync(string platform, string folder, CancellationToken cancellation)
    {
        var source = Directory.CreateDirectory($"{folder}-source").FullName;
        var ours = Path.Combine(AppContext.BaseDirectory, $"{Program}.dll");
        await File.WriteAllTextAsync(Path.Combine(source, "Program.cs"), "return;", cancellation);
        await File.WriteAllTextAsync(Path.Combine(source, $"{Program}.csproj"), Project(platform), cancellation);

        // The temporary folder's parents are not ours, so their build files are not read.
        string[] alone =
        [
            "-p:ImportDirectoryBuildProps=false",
            "-p:ImportDirectoryBuildTargets=false",
            "-p:ImportDirectoryPackagesProps=false",
            "-noAutoResponse",
        ];
        var published = await Dotnet([
                "publish",
                "-o",
                folder,
                "--disable-build-servers",
                $"-p:Ours={AppContext.BaseDirectory}.",
                .. alone,
            ])
            .WithWorkingDirectory(source)
            .ExecuteBufferedAsync(cancellation);
        if (!published.IsSuccess)
        {
            var error = published
                .StandardOutput.Split('\n')
                .FirstOrDefault(line => line.Contains("error", StringComparison.Ordinal));
            throw new MeasurementException($"The tool could not be packed for {platform}. {error?.Trim()}");
        }

        File.Copy(ours, Path.Combine(folder, $"{Program}.dll"), overwrite: true);
    }

    private static string Project(string platform) =>
        $"""
            <Project Sdk="Microsoft.NET.Sdk">
              <PropertyGroup>
                <OutputType>Exe</OutputType>
                <TargetFramework>net{Environment.Version.Major}.0</TargetFramework>
                <RuntimeIdentifier>{platform}</RuntimeIdentifier>
                <SelfContained>true</SelfContained>
                <InvariantGlobalization>true</InvariantGlobalization>
              </PropertyGroup>
              <ItemGroup>
                <FrameworkReference Include="Microsoft.AspNetCore.App" />
                <Reference Include="$(Ours)/*.dll" Exclude="$(Ours)/{Program}.dll;$(Ours)/AWSSDK.*.dll" ExternallyResolved="true" />
                <None Include="$(Ours)/runtimes/{platform}/native/*" Link="%(Filename)%(Extension)" CopyToPublishDirectory="Always" />
              </ItemGroup>
            </Project>
            """;

    private static async Task<bool> HasSdkAsync(CancellationToken cancellation)
    {
        try
        {
            var sdks = (await Dotnet(["--list-sdks"]).ExecuteBufferedAsync(cancellation)).StandardOutput.Split('\n');
            return sdks.Any(line =>
                int.TryParse(line.Split('.')[0], out var major) && major >= Environment.Version.Major
            );
        }
        catch (Win32Exception)
        {
            return false;
        }
    }

    private static Command Dotnet(string[] arguments) =>
        new Command("dotnet").WithArguments(arguments).WithValidation(CommandResultValidation.None);

    private static bool IsFor(string? file, string platform) =>
        File.Exists(file) && SingleFile.PlatformOf(file) == platform;

    private string? FileFor(string platform) => Array.Find([Given, SingleFile.Ours], file => IsFor(file, platform));
}
