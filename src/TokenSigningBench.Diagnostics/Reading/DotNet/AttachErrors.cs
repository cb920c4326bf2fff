namespace TokenSigningBench.Diagnostics.Reading.DotNet;

/// <summary>
/// Why a process cannot be watched, and what to do. No message holds its environment or its command line.
/// </summary>
internal static class AttachErrors
{
    private const int OldestDotNet = 8;
    private const string FromOutside = "give tsb diagnose the server's URL alone, to time its logins from outside";

    /// <summary>
    /// The reason, known before connecting, that the process cannot be watched; null if there is none.
    /// </summary>
    public static InputException? Refusal(ProcessFacts process)
    {
        var subject = $"Process {process.Id} ({process.Name})";
        var message = process switch
        {
            _ when process.Id == Environment.ProcessId =>
                $"Process {process.Id} is tsb itself. Give the id of the login server.",
            { Runtime: ProcessRuntime.Java } => $"{subject} runs Java, and only .NET can be watched from inside. "
                + $"While a login is slow, take a few thread dumps with jcmd {process.Id} "
                + "Thread.print >> threads.txt, and run tsb diagnose threads.txt.",
            { Runtime: ProcessRuntime.NetFramework } =>
                $"{subject} runs .NET Framework, and watching needs .NET {OldestDotNet} or later. If IIS only forwards "
                    + $"to the server, give the id of the process that it forwards to. Otherwise {FromOutside}.",
            { Runtime: ProcessRuntime.Other } =>
                $"{subject} is not a .NET process. If it is a proxy, a shell or a container's launcher, "
                    + $"give the id of the server behind it. Otherwise {FromOutside}.",
            { HasDiagnosticsOff: true } => $"{subject} was started with diagnostics off. "
                + $"Restart it without DOTNET_EnableDiagnostics=0, or {FromOutside}.",
            { IsStopped: true } => $"{subject} is stopped, by a signal or a debugger. "
                + $"Let it continue (kill -CONT {process.Id}) and try again.",
            _ => null,
        };
        return message is null ? null : new(message);
    }

    /// <param name="version">The major version, as the runtime tells it.</param>
    internal static void RequireSupported(string name, int? version)
    {
        if (version is > 0 and < OldestDotNet)
        {
            throw new InputException(
                $"The runtime of {name} is .NET {version}, and watching needs .NET {OldestDotNet} or later. "
                    + $"Upgrade it, or {FromOutside}."
            );
        }
    }

    internal static InputException AlreadyWatched(string name) =>
        new(
            $"Another tsb is watching {name}, and a second watch would spoil both answers. "
                + "Wait for it to end, or stop it."
        );

    internal static InputException NoSuchProcess(int id) =>
        new(
            $"There is no process {id}. "
                + "Give the server's id as this machine, or this container, sees it: ps or tasklist shows it."
        );

    internal static InputException Denied(string name, Exception error) =>
        new(
            $"Access to {name} was denied: it is another user's. "
                + "Run tsb as that user, with sudo, or on Windows as administrator.",
            error
        );

    internal static InputException TooOld(string name, Exception error) =>
        new(
            $"The runtime of {name} is too old: watching needs .NET {OldestDotNet} or later. "
                + $"Upgrade it, or {FromOutside}.",
            error
        );

    internal static InputException NoSocket(ProcessFacts process, Exception error)
    {
        var cause =
            process.Runtime == ProcessRuntime.DotNet
                ? $"Process {process.Id} ({process.Name}) runs .NET, but its diagnostic port cannot be reached."
                : $"Process {process.Id} ({process.Name}) has no diagnostic port in reach, "
                    + "and may not be a .NET process.";
        var example = OperatingSystem.IsLinux()
            ? $", such as /proc/{process.Id}/root/tmp/dotnet-diagnostic-*-socket"
            : "";
        return new(
            $"{cause} If it has another TMPDIR, a private /tmp or a container of its own, "
                + $"run tsb with the same TMPDIR or in that container, or give --diagnostic-port its socket{example}. "
                + "If the socket was deleted, or diagnostics are off (DOTNET_EnableDiagnostics "
                + "or DOTNET_EnableDiagnostics_IPC is 0), restart the server with them on.",
            error
        );
    }

    internal static MeasurementException NotAnswering(string name, Exception error) =>
        new(
            $"There was no answer from {name}. "
                + "It may be paused, held by a debugger or out of CPU. Let it run, and try again.",
            error
        );

    internal static MeasurementException Exited(string name, Exception error) =>
        new(
            $"Watching ended early, because {name} exited. Its log should say why. "
                + "Start it, and attach to the new process.",
            error
        );

    internal static MeasurementException Lost(string name, Exception error) =>
        new(
            $"The events of {name} broke off or could not be read ({error.GetType().Name}). "
                + "If it exited or was restarted, attach to the new process. Otherwise try again.",
            error
        );
}
