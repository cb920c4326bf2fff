using System.ComponentModel;
using System.Globalization;
using CliWrap;
using CliWrap.Buffered;
using TokenSigningBench.Common.Files;

namespace TokenSigningBench.Diagnostics.Reading.DotNet;

/// <summary>The local process that listens on a TCP port.</summary>
public sealed record Listener(int ProcessId, string Name, bool IsDotNet)
{
    // Windows' kernel holds the ports of HTTP.sys, and so of IIS, whichever process serves them.
    private const int WindowsKernel = 4;

    // TCP_LISTEN in the kernel's tcp_states.h.
    private const string Listening = "0A";

    private static readonly TimeSpan ToolLimit = TimeSpan.FromSeconds(5);

    /// <summary>Null when it cannot be told, as for another user's process. Never throws.</summary>
    public static async Task<Listener?> FindAsync(int port, CancellationToken cancellation)
    {
        try
        {
            var ids = OperatingSystem.IsLinux() ? FromProc(port) : await FromToolAsync(port, cancellation);
            var listeners = ids.Order()
                .Select(ProcessFacts.Read)
                .OfType<ProcessFacts>()
                .Select(facts => new Listener(facts.Id, facts.Name, facts.Runtime == ProcessRuntime.DotNet));

            // A launcher such as systemd keeps the socket that it hands to the server.
            return listeners.OrderByDescending(listener => listener.IsDotNet).FirstOrDefault();
        }
        catch (Exception error)
            when (error
                    is Win32Exception
                        or InvalidOperationException
                        or IOException
                        or UnauthorizedAccessException
                        or OperationCanceledException
            )
        {
            return null;
        }
    }

    /// <summary>
    /// The listeners in the output of Windows' netstat -ano. Its states are translated, so a listener is known by
    /// having no peer.
    /// </summary>
    public static IReadOnlyList<int> FromNetstat(string output, int port)
    {
        var owners =
            from row in Rows(output)
            where
                row is ["TCP", _, "0.0.0.0:0" or "[::]:0", _, ..]
                && row[1].EndsWith($":{port}", StringComparison.Ordinal)
            select row[^1];
        return [.. Ids(owners).Where(id => id != WindowsKernel).Distinct()];
    }

    // The kernel's proc_net_tcp.rst: the local address is the second column, the state the fourth and the inode the
    // tenth.
    private static IEnumerable<int> FromProc(int port)
    {
        var sockets = Rows($"{ProcFile.Read("/proc/net/tcp")}\n{ProcFile.Read("/proc/net/tcp6")}")
            .Where(row =>
                row.Length >= 10 && row[3] == Listening && row[1].EndsWith($":{port:X4}", StringComparison.Ordinal)
            )
            .Select(row => $"socket:[{row[9]}]")
            .ToHashSet<string?>();
        if (sockets.Count == 0)
            return [];

        return Ids(ProcFile.List("/proc").Select(Path.GetFileName))
            .Where(id => ProcFile.List($"/proc/{id}/fd").Select(ProcFile.LinkTarget).Any(sockets.Contains));
    }

    private static async Task<IEnumerable<int>> FromToolAsync(int port, CancellationToken cancellation)
    {
        if (OperatingSystem.IsWindows())
            return FromNetstat(await RunAsync("netstat", ["-ano"], cancellation), port);

        var ids = await RunAsync("lsof", ["-nP", "-t", $"-iTCP:{port}", "-sTCP:LISTEN"], cancellation);
        return Ids(ids.Split('\n'));
    }

    private static async Task<string> RunAsync(string program, string[] arguments, CancellationToken cancellation)
    {
        using var limit = CancellationTokenSource.CreateLinkedTokenSource(cancellation);
        limit.CancelAfter(ToolLimit);
        var result = await Cli.Wrap(program)
            .WithArguments(arguments)
            .WithValidation(CommandResultValidation.None)
            .ExecuteBufferedAsync(limit.Token);
        return result.StandardOutput;
    }

    private static IEnumerable<string[]> Rows(string table) =>
        table
            .Split('\n')
            .Select(line => line.Split(' ', StringSplitOptions.RemoveEmptyEntries | StringSplitOptions.TrimEntries));

    private static IEnumerable<int> Ids(IEnumerable<string?> texts) =>
        texts.Select(text => int.TryParse(text, CultureInfo.InvariantCulture, out var id) ? id : 0).Where(id => id > 0);
}
