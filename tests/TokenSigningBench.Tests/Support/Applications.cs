using System.Diagnostics;
using System.Net.Http.Json;

namespace TokenSigningBench.Tests.Support;

/// <summary>
/// Starts the login servers of tests/apps, each with a new database. A setting is such as "--Faults", "fraud-check".
/// </summary>
public static class Applications
{
    public const string Identity = "IdentityApp";
    public const string OpenIddict = "OpenIddictApp";
    public const string IdentityServer = "IdentityServerApp";

    /// <summary>For the setting that makes an application log and export.</summary>
    public static string Observers => AssemblyOf("Observers");

    public static Task<RunningApplication> StartAsync(string name, params string[] settings) =>
        LaunchAsync(["dotnet"], name, settings);

    /// <summary>Lets it allocate 512 MB before its first garbage collection. This needs the program `env`.</summary>
    public static Task<RunningApplication> StartUncollectedAsync(string name) =>
        LaunchAsync(["env", "DOTNET_GCgen0size=0x20000000", "dotnet"], name, []);

    /// <summary>Starts the IdentityServer4 application on the runtime that .ci/install provides.</summary>
    public static Task<RunningApplication> StartOnNet8Async(params string[] settings)
    {
        var host = Path.Combine(Peer.Repository, "artifacts", "dotnet8", "lib", "dotnet", "dotnet");
        Assert.SkipUnless(
            File.Exists(host),
            "The .NET 8 runtime is missing: .ci/install puts it in artifacts/dotnet8."
        );
        return LaunchAsync([host], IdentityServer, settings);
    }

    public static string AssemblyOf(string name)
    {
        var configuration = $"{new DirectoryInfo(AppContext.BaseDirectory).Parent?.Name}";
        var framework = name == IdentityServer ? "net8.0" : "net10.0";
        return Path.Combine(Peer.Repository, "tests", "apps", name, "bin", configuration, framework, $"{name}.dll");
    }

    private static async Task<RunningApplication> LaunchAsync(string[] host, string name, string[] settings)
    {
        var program = AssemblyOf(name);
        var folder = new TempFolder();
        var process = Peer.Start(
            host[0],
            [.. host[1..], program, "--ConnectionStrings:Sqlite", $"Data Source={folder["app.db"]}", .. settings]
        );
        var application = new RunningApplication(process, folder);
        try
        {
            await application.WaitUntilListeningAsync();
            return application;
        }
        catch
        {
            await application.DisposeAsync();
            throw;
        }
    }
}

/// <summary>What a fault cost in all, and how many codes were redeemed meanwhile.</summary>
public sealed record PlantedCost(double Ms, int Logins);

public sealed class RunningApplication(Process process, TempFolder folder) : IAsyncDisposable
{
    // Read all along, as a full pipe would stall the application.
    private readonly Task<string> _log = process.StandardError.ReadToEndAsync();

    public string Address { get; private set; } = "";

    /// <summary>Complete once the application has ended.</summary>
    public Task<string> Log => _log;

    public int Pid => process.Id;

    /// <summary>Runs a statement in its SQLite database, and returns the first value.</summary>
    public object? Execute(string sql)
    {
        using var database = new Microsoft.Data.Sqlite.SqliteConnection(
            $"Data Source={folder["app.db"]};Pooling=false"
        );
        database.Open();
        using var command = new Microsoft.Data.Sqlite.SqliteCommand(sql, database);
        return command.ExecuteScalar();
    }

    /// <summary>The options with which `tsb diagnose` logs in as the user of accounts.json.</summary>
    public string[] Login { get; } =
    [
        .. new[] { "--client-id", "web", "--client-secret-file", folder.Write("secret", "web-secret") },
        .. new[] { "--redirect-uri", "http://127.0.0.1:8400/callback" },
        .. new[] { "--user", "alice", "--user-password-file", folder.Write("password", "alice-password") },
    ];

    /// <summary>Each fault's cost since the last call.</summary>
    public async Task<Dictionary<string, PlantedCost>> TakePlantedAsync()
    {
        using var http = new HttpClient();
        return await http.GetFromJsonAsync<Dictionary<string, PlantedCost>>(
                $"{Address}/planted",
                TestContext.Current.CancellationToken
            ) ?? [];
    }

    /// <summary>Lets it write the rest of its log first.</summary>
    public Task StopAsync()
    {
        Assert.SkipWhen(OperatingSystem.IsWindows(), "Windows has no SIGTERM.");
        Peer.Signal(Pid, "TERM");
        return process.WaitForExitAsync(TestContext.Current.CancellationToken);
    }

    public async ValueTask DisposeAsync()
    {
        process.Kill(entireProcessTree: true);
        await process.WaitForExitAsync(CancellationToken.None);
        process.Dispose();
        folder.Dispose();
    }

    internal async Task WaitUntilListeningAsync() =>
        Address =
            await process.StandardOutput.ReadLineAsync(TestContext.Current.CancellationToken)
            ?? throw new InvalidOperationException($"The application did not start: {await _log}");
}
