using System.Diagnostics;
using System.Text.Json.Nodes;

namespace TokenSigningBench.Tests.Diagnostics.Processes;

/// <summary>A process that a test starts and ends.</summary>
internal sealed class ChildProcess(Process process) : IDisposable
{
    public int Id => process.Id;

    /// <summary>A real .NET server, tsb serve, with these environment variables.</summary>
    public static ChildProcess Server(params (string Name, string Value)[] variables)
    {
        string[] arguments =
        [
            Path.Combine(AppContext.BaseDirectory, "TokenSigningBench.dll"),
            "serve",
            "--port",
            "0",
            "--json",
        ];
        var start = new ProcessStartInfo(Peer.Find("dotnet"), arguments)
        {
            RedirectStandardOutput = true,
            RedirectStandardError = true,
        };
        foreach (var (name, value) in variables)
            start.Environment[name] = value;
        return new(Process.Start(start) ?? throw new InvalidOperationException("dotnet did not start."));
    }

    /// <summary>A Node.js server that accepts connections and says nothing, at a port or a socket's path.</summary>
    public static ChildProcess Silent(string address)
    {
        const string Script = """
            const server = require('net').createServer(socket => socket.on('error', () => {}));
            server.listen(JSON.parse(process.argv[1]), () => console.log(server.address().port ?? 0));
            """;
        return new(Peer.Start("node", ["-e", Script, address]));
    }

    public async Task<string> ReadLineAsync()
    {
        var line = await process.StandardOutput.ReadLineAsync().WaitAsync(TimeSpan.FromMinutes(2));
        return line ?? throw new InvalidOperationException(await process.StandardError.ReadToEndAsync());
    }

    /// <summary>Waits until the server listens, and returns its port.</summary>
    public async Task<int> ServingAsync()
    {
        // A runtime that is suspended for long says so first.
        var json = "";
        while (!json.StartsWith('{'))
            json = await ReadLineAsync();
        while (!json.EndsWith('}'))
            json += await ReadLineAsync();
        return new Uri($"{JsonNode.Parse(json)?["issuer"]}").Port;
    }

    public void Signal(string name) => Peer.Signal(Id, name);

    /// <summary>Asks first, as a killed runtime leaves its sockets behind.</summary>
    public void End()
    {
        if (!process.HasExited && !OperatingSystem.IsWindows())
        {
            Signal("TERM");
            process.WaitForExit(TimeSpan.FromSeconds(5));
        }

        process.Kill();
        process.WaitForExit();
    }

    public void Dispose()
    {
        End();
        process.Dispose();
    }
}
