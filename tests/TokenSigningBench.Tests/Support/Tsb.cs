using System.Diagnostics;
using System.Text.Json.Nodes;
using TokenSigningBench.Crypto.Timing;
using TokenSigningBench.Output;

namespace TokenSigningBench.Tests.Support;

/// <summary>Runs a command line in this process.</summary>
public sealed record Tsb(int Exit, string Out, string Error)
{
    public JsonNode Json =>
        Exit == 0 ? JsonNode.Parse(Out)! : throw new InvalidOperationException($"Exit {Exit}: {Error}");

    /// <summary>Standard output with the terminal's line wrapping undone.</summary>
    public string Text => string.Join(' ', Out.Split((char[]?)null, StringSplitOptions.RemoveEmptyEntries));

    public static Task<Tsb> Run(params string[] arguments) => Run(Sampler.Instance, arguments);

    public static Task<Tsb> RunInvented(params string[] arguments) => Run(new InventedSampler(), arguments);

    public static async Task<Tsb> Run(ISampler sampler, params string[] arguments)
    {
        using StringWriter output = new(),
            error = new();
        var exit = await Cli.RunAsync(
            arguments,
            new Terminal(output, TextWriter.Synchronized(error)),
            sampler,
            TestContext.Current.CancellationToken
        );
        return new(exit, output.ToString(), error.ToString());
    }

    /// <summary>Runs it in a process of its own, with these environment variables.</summary>
    public static Tsb RunApart(Dictionary<string, string?> variables, params string[] arguments)
    {
        var start = new ProcessStartInfo(
            Peer.Find("dotnet"),
            [Path.Combine(AppContext.BaseDirectory, "TokenSigningBench.dll"), .. arguments]
        )
        {
            RedirectStandardOutput = true,
            RedirectStandardError = true,
        };
        foreach (var (name, value) in variables)
            start.Environment[name] = value;

        using var process = Process.Start(start)!;
        var (output, error) = (process.StandardOutput.ReadToEndAsync(), process.StandardError.ReadToEndAsync());
        process.WaitForExit();
        return new(process.ExitCode, output.Result, error.Result);
    }

    public void AssertRefused(string message, int exit = 2)
    {
        Assert.Contains(message, Error, StringComparison.Ordinal);
        Assert.Equal(exit, Exit);
        Assert.DoesNotContain("   at ", Error, StringComparison.Ordinal);
    }
}
