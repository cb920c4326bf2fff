using System.CommandLine;
using TokenSigningBench.Common.Files;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Diagnostics;
using TokenSigningBench.Diagnostics.Counting;
using TokenSigningBench.Diagnostics.Model;
using TokenSigningBench.Diagnostics.Reading;
using TokenSigningBench.Diagnostics.Reading.DotNet;
using TokenSigningBench.Output;
using static TokenSigningBench.Commands.SharedOptions;

namespace TokenSigningBench.Commands;

/// <summary>The options that attach to a running server, and the watch that follows from them.</summary>
internal sealed class InsideOptions
{
    private readonly Option<int?> _pid = TypedOption.Count(
        "--pid",
        "Look inside this .NET process, on this machine",
        least: 1,
        most: int.MaxValue,
        helpName: "ID"
    );
    private readonly Option<string> _port = Text(
        "--diagnostic-port",
        "PATH",
        "The same through a diagnostic socket, as for a container"
    );
    private readonly Option<double?> _duration = TypedOption.Time(
        "--duration",
        "With no login of our own, how long to watch other people's (default: 30s; with --when-slower, 24h)"
    );
    private readonly Option<double?> _whenSlower = TypedOption.Time(
        "--when-slower",
        "Wait cheaply until a login takes longer than this, hangs or fails; then explain it"
    );
    private readonly Option<string> _keep = Text(
        "--keep-trace",
        "FILE",
        "Also save the raw trace, which holds connection strings and other secrets"
    );

    public InsideOptions(Command command) =>
        Array.ForEach<Option>([_pid, _port, _duration, _whenSlower, _keep], command.Add);

    /// <summary>Above these, a wait counts a slow login as explained.</summary>
    public Thresholds Thresholds { get; set; } = Thresholds.Default;

    public bool NamesProcess(ParseResult parsed) => parsed.WasGiven(_pid) || parsed.WasGiven(_port);

    /// <summary>Refuses a <c>--keep-trace</c> that exists, or that a report is to be written to.</summary>
    public void RequireOwnTraceFile(ParseResult parsed, IEnumerable<string> reports)
    {
        if (parsed.GetValue(_keep) is not { } keep)
            return;
        if (Path.Exists(keep))
            throw new InputException($"--keep-trace '{keep}' exists, and is not overwritten. Name another file.");
        if (reports.Any(report => Path.GetRelativePath(report, keep) == "."))
        {
            throw new InputException(
                $"--keep-trace '{keep}' is also where --out writes, and each needs its own file. Name another."
            );
        }
    }

    /// <summary>Null if no process is named. It comes before any login, so that a wrong one costs nothing.</summary>
    public async Task<ProcessTarget?> FindAsync(ParseResult parsed, Terminal terminal, CancellationToken cancellation)
    {
        var (longest, advice) = parsed.WasGiven(_whenSlower)
            ? (SlowLoginWait.Longest, "7d")
            : (ProcessWatch.Longest, "10m. To wait for longer, add --when-slower 1s");
        if (parsed.GetValue(_duration) > longest.TotalMilliseconds)
            throw new InputException($"--duration '{parsed.AsTyped(_duration)}' is past the limit of {advice}.");
        if (parsed.GetValue(_whenSlower) is not null)
            parsed.RefuseUnused([_keep], "with --when-slower");

        switch (parsed.GetValue(_pid), parsed.GetValue(_port))
        {
            case ({ } id, null):
                return ProcessTarget.ById(id);
            case (null, { } port):
                return await ProcessTarget.ByPortAsync(port, terminal.Note, cancellation);
            case (null, null):
                parsed.RefuseUnused([_duration, _whenSlower, _keep], "without --pid or --diagnostic-port");
                return null;
            default:
                throw new InputException("--pid and --diagnostic-port exclude each other. Give one.");
        }
    }

    /// <summary>
    /// Watches while we log in or, with no login of ours, for the duration. Ctrl+C ends the watch, and loses nothing.
    /// </summary>
    public async Task<WatchedProcess> WatchAsync(
        ParseResult parsed,
        ProcessTarget target,
        Steps steps,
        Recordings recordings,
        Func<Task>? logIn,
        Terminal terminal,
        CancellationToken cancellation
    )
    {
        if (logIn is not null)
            parsed.RefuseUnused([_duration, _whenSlower], "when tsb logs in itself");

        var limitMs = parsed.GetValue(_whenSlower);
        var duration =
            parsed.GetValue(_duration) is { } ms ? TimeSpan.FromMilliseconds(ms)
            : limitMs is null ? TimeSpan.FromSeconds(30)
            : TimeSpan.FromDays(1);
        if (limitMs is { } limit)
        {
            return await new SlowLoginWait(
                target,
                steps,
                recordings,
                limit,
                evidence => Diagnoser.Explains(evidence, recordings.Messages, Thresholds),
                terminal.Note
            ).RunAsync(duration, cancellation);
        }

        using var keep = parsed.GetValue(_keep) is { } path ? AtomicFile.CreateNew(path, ownerOnly: true) : null;
        if (keep is not null)
        {
            terminal.Warn(
                "The raw trace holds connection strings, SQL with its literals, exceptions' messages and paths. "
                    + "Treat it as a secret."
            );
        }
        using var watch = await ProcessWatch.StartAsync(target, steps, recordings, keep, cancellation);
        if (logIn is null)
        {
            terminal.Note(
                $"Watching {target.Name} for {Format.Time(duration.TotalMilliseconds)}. Ctrl+C gives the answer so far."
            );
            await Task.WhenAny(watch.Ended, Task.Delay(duration, cancellation));
        }
        else
        {
            terminal.Note($"Watching {target.Name} while logging in");
            await logIn();
            await Task.Delay(ProcessWatch.EventLagMs, CancellationToken.None);
        }

        return await watch.StopAsync();
    }

    /// <summary>For a server on this machine that was only seen from outside.</summary>
    public static async Task SuggestAsync(Uri address, Terminal terminal, CancellationToken cancellation)
    {
        if (address.IsLoopback && await Listener.FindAsync(address.Port, cancellation) is { } listener)
        {
            var how = listener.IsDotNet
                ? $"To see inside it, add --pid {listener.ProcessId}"
                : "If a .NET server is behind it, give that one's id with --pid to see inside it";
            terminal.Note($"Process {listener.ProcessId} ({listener.Name}) listens on port {address.Port}. {how}");
        }
    }
}
