using System.Text.Json.Nodes;
using TokenSigningBench.Core.Timing;
using TokenSigningBench.Output;

namespace TokenSigningBench.Tests.Support;

/// <summary>Runs a command line in this process.</summary>
public sealed record Tsb(int Exit, string Out, string Error)
{
    public JsonNode Json => Exit == 0 ? JsonNode.Parse(Out)! : throw new InvalidOperationException($"Exit {Exit}: {Error}");

    /// <summary>Standard output with the terminal's line wrapping undone.</summary>
    public string Text => string.Join(' ', Out.Split((char[]?)null, StringSplitOptions.RemoveEmptyEntries));

    public static async Task<Tsb> Run(params string[] arguments)
    {
        using StringWriter output = new(),
            error = new();
        var exit = await Cli.RunAsync(
            arguments,
            new Terminal(output, TextWriter.Synchronized(error)),
            TestContext.Current.CancellationToken
        );
        return new(exit, output.ToString(), error.ToString());
    }

    public static async Task<Tsb> RunInvented(params string[] arguments)
    {
        Stopwatches.Invented.Value = work =>
            work switch
            {
                { Variant: "reload" } => 8,
                { Key.Type: "RSA" } => 0.5 * Math.Pow(work.Key.Bits / 2048.0, 3),
                { Key: { } key } => key.Bits / 5120.0,
                _ => Core.Passwords.PasswordSchemes.Get(work.Hash!.Scheme).Work(work.Hash)
                    * (work.Implementation == "fast" ? 0.0002 : 0.0006),
            };
        return await Run(arguments);
    }

    public void AssertRefused(string message, int exit = 2)
    {
        Assert.Contains(message, Error, StringComparison.Ordinal);
        Assert.Equal(exit, Exit);
        Assert.DoesNotContain("   at ", Error, StringComparison.Ordinal);
    }
}
