using System.ComponentModel;
using System.Diagnostics;
using TokenSigningBench.Core;

namespace TokenSigningBench.Remote;

/// <summary>Runs scripts on a host through the system's ssh, so that the user's config, agent and host-key checks apply.</summary>
internal sealed class Ssh(string host, string? config)
{
    // ssh's own exit code when it cannot connect.
    private const int NoConnection = 255;

    /// <summary>Makes any text one word for a POSIX shell.</summary>
    public static string Quote(string word) => $"'{word.Replace("'", @"'\''", StringComparison.Ordinal)}'";

    /// <param name="send">
    /// Writes the script's input. Without it the input stays open, so that the script can tell when we have gone.
    /// </param>
    /// <returns>Its exit code, its output, and the last line of its errors.</returns>
    public async Task<(int Exit, byte[] Output, string LastError)> RunAsync(
        string script,
        CancellationToken cancellation,
        Func<Stream, Task>? send = null,
        Action<string>? progress = null
    )
    {
        string[] options = config is null ? [] : ["-F", config];
        using var process = Start(
            new("ssh", [.. options, "-T", "-o", "ConnectTimeout=30", "-o", "ServerAliveInterval=15", "--", host, $"sh -c {Quote(script)}"])
        );
        try
        {
            using var output = new MemoryStream();
            var lastError = "";
            async Task RelayAsync()
            {
                while (await process.StandardError.ReadLineAsync(cancellation) is { } line)
                    progress?.Invoke(lastError = line);
            }

            progress ??= _ => { };
            await Task.WhenAll(process.StandardOutput.BaseStream.CopyToAsync(output, cancellation), RelayAsync(), SendAsync(process, send));
            await process.WaitForExitAsync(cancellation);
            cancellation.ThrowIfCancellationRequested();
            return process.ExitCode == NoConnection
                ? throw new MeasurementException($"ssh failed: {lastError}")
                : (process.ExitCode, output.ToArray(), lastError);
        }
        finally
        {
            process.Kill();
        }
    }

    private static async Task SendAsync(Process process, Func<Stream, Task>? send)
    {
        if (send is null)
            return;

        try
        {
            await send(process.StandardInput.BaseStream);
            process.StandardInput.Close();
        }
        catch (IOException)
        {
            // The other side has stopped reading, and its exit code and message say why.
            process.StandardInput.BaseStream.Dispose();
        }
    }

    private static Process Start(ProcessStartInfo start)
    {
        (start.RedirectStandardInput, start.RedirectStandardOutput, start.RedirectStandardError) = (true, true, true);
        try
        {
            return Process.Start(start)!;
        }
        catch (Win32Exception error)
        {
            throw new MeasurementException("ssh is not on the path. Install the OpenSSH client.", error);
        }
    }
}
