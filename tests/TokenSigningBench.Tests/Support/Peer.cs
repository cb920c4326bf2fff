using System.Diagnostics;
using System.Net;
using System.Net.Sockets;

namespace TokenSigningBench.Tests.Support;

/// <summary>Runs programs that we did not write. A test skips, with the program's name, if it is missing.</summary>
public static class Peer
{
    public static string Repository { get; } = FindRepository(new DirectoryInfo(AppContext.BaseDirectory));

    public static string Find(string program)
    {
        var path = (Environment.GetEnvironmentVariable("PATH") ?? "")
            .Split(Path.PathSeparator)
            .Select(folder => Path.Combine(folder, OperatingSystem.IsWindows() ? program + ".exe" : program))
            .FirstOrDefault(File.Exists);
        Assert.SkipWhen(path is null, $"{program} is not on the path.");
        return path;
    }

    public static int FreePort()
    {
        using var listener = new TcpListener(IPAddress.Loopback, 0);
        listener.Start();
        return ((IPEndPoint)listener.LocalEndpoint).Port;
    }

    public static void Signal(int processId, string name) => Run("sh", ["-c", $"kill -{name} {processId}"]);

    public static string OpenSsl(params string[] arguments)
    {
        Assert.SkipUnless(
            Run("openssl", ["version"]).StartsWith("OpenSSL 3", StringComparison.Ordinal),
            "openssl is not OpenSSL 3."
        );
        return Run("openssl", arguments);
    }

    public static string NodeScript(string script)
    {
        var folder = Path.Combine(Repository, "tests", "node");
        Assert.SkipUnless(
            Directory.Exists(Path.Combine(folder, "node_modules")),
            "The npm packages are missing: run npm ci in tests/node."
        );
        return Path.Combine(folder, script);
    }

    public static string Node(string script, string input) => Run("node", [NodeScript(script)], input);

    public static Process Start(string program, IEnumerable<string> arguments) =>
        Process.Start(
            new ProcessStartInfo(Find(program), arguments)
            {
                RedirectStandardInput = true,
                RedirectStandardOutput = true,
                RedirectStandardError = true,
            }
        )!;

    public static string Run(string program, IEnumerable<string> arguments, string input = "")
    {
        using var process = Start(program, arguments);
        var (output, error) = (process.StandardOutput.ReadToEndAsync(), process.StandardError.ReadToEndAsync());
        process.StandardInput.Write(input);
        process.StandardInput.Close();
        if (!process.WaitForExit(TimeSpan.FromMinutes(2)))
            process.Kill(entireProcessTree: true);
        process.WaitForExit();
        Assert.True(process.ExitCode == 0, $"{program} failed: {error.Result}");
        return output.Result;
    }

    private static string FindRepository(DirectoryInfo folder) =>
        File.Exists(Path.Combine(folder.FullName, "TokenSigningBench.sln"))
            ? folder.FullName
            : FindRepository(folder.Parent!);
}
