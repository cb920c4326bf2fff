using System.ComponentModel;
using CliWrap;

namespace TokenSigningBench.Remote;

internal sealed record ScriptResult(int ExitCode, byte[] Output, string LastError);

/// <summary>
/// Runs scripts on a host through the system's ssh, so that the user's config, agent and host-key checks apply.
/// </summary>
internal sealed class Ssh(string host, string? config)
{
    // ssh's own exit code when it cannot connect.
    private const int NoConnection = 255;

    private static readonly PipeSource HeldOpen = PipeSource.Create((_, ended) => Task.Delay(Timeout.Infinite, ended));

    /// <summary>Makes any text one word for a POSIX shell.</summary>
    public static string Quote(string word) => $"'{word.Replace("'", @"'\''", StringComparison.Ordinal)}'";

    /// <param name="input">
    /// Without it the script's input stays open, so that the script can tell when we have gone.
    /// </param>
    public async Task<ScriptResult> RunAsync(
        string script,
        CancellationToken cancellation,
        PipeSource? input = null,
        Action<string>? progress = null
    )
    {
        using var output = new MemoryStream();
        var lastError = "";
        void Relay(string line)
        {
            lastError = line;
            progress?.Invoke(line);
        }

        string[] file = config is null ? [] : ["-F", config];
        var ssh = new Command("ssh")
            .WithArguments([
                .. file,
                "-T",
                "-o",
                "ConnectTimeout=30",
                "-o",
                "ServerAliveInterval=15",
                "--",
                host,
                $"sh -c {Quote(script)}",
            ])
            .WithStandardInputPipe(input ?? HeldOpen)
            .WithStandardOutputPipe(PipeTarget.ToStream(output))
            .WithStandardErrorPipe(PipeTarget.ToDelegate(Relay))
            .WithValidation(CommandResultValidation.None);
        try
        {
            // On Windows, ssh needs our console to ask for a passphrase.
            var result = await ssh.ExecuteAsync(
                start => start.CreateNoWindow = false,
                configureProcess: null,
                cancellation
            );
            return result.ExitCode == NoConnection
                ? throw new MeasurementException($"ssh failed: {lastError}")
                : new(result.ExitCode, output.ToArray(), lastError);
        }
        catch (Win32Exception error)
        {
            throw new MeasurementException("ssh is not on the path. Install the OpenSSH client.", error);
        }
    }
}
