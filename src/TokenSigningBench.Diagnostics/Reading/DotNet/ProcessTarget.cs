using System.Globalization;
using System.Net.Sockets;
using System.Security.Cryptography;
using System.Text;
using Microsoft.Diagnostics.NETCore.Client;
using TokenSigningBench.Diagnostics.Model;

namespace TokenSigningBench.Diagnostics.Reading.DotNet;

/// <summary>A .NET process that has answered on its diagnostic port.</summary>
public sealed class ProcessTarget : IAsyncDisposable
{
    private const int ListenSeconds = 30;

    // The runtime answers from a thread of its own, so even a starved server is quick.
    internal static readonly TimeSpan AnswerLimit = TimeSpan.FromSeconds(10);

    // A process closes its sockets a moment before the system says that it has gone.
    private static readonly TimeSpan ExitLag = TimeSpan.FromMilliseconds(500);

    private readonly DiagnosticsClientConnector? _connector;
    private readonly Mutex _onlyWatch;

    private ProcessTarget(
        DiagnosticsClient client,
        int? processId,
        string name,
        DiagnosticsClientConnector? connector = null
    )
    {
        Client = client;
        ProcessId = processId;
        Name = name;
        _connector = connector;

        // DiagnosticSource has one filter for the whole process, which a second session replaces. The name lasts while
        // a handle is open.
        var key =
            processId?.ToString(CultureInfo.InvariantCulture)
            ?? Convert.ToHexString(SHA256.HashData(Encoding.UTF8.GetBytes(name)));
        _onlyWatch = new(
            false,
            $"tsb-watch-{key}",
            new() { CurrentUserOnly = false, CurrentSessionOnly = false },
            out var isOnly
        );
        if (!isOnly)
        {
            _onlyWatch.Dispose();
            throw AttachErrors.AlreadyWatched(name);
        }
    }

    public DiagnosticsClient Client { get; }

    /// <summary>Null when the process has no known id in our namespace.</summary>
    public int? ProcessId { get; }

    /// <summary>"process 4121" or "the process at PORT".</summary>
    public string Name { get; }

    /// <summary>As they are now; null if the process has no known id, or has exited.</summary>
    public ProcessFacts? Facts => ProcessId is { } id ? ProcessFacts.Read(id) : null;

    public static ProcessTarget ById(int processId)
    {
        var facts = ProcessFacts.Read(processId) ?? throw AttachErrors.NoSuchProcess(processId);
        if (AttachErrors.Refusal(facts) is { } refusal)
            throw refusal;

        var target = new ProcessTarget(new DiagnosticsClient(processId), processId, $"process {processId}");
        return target.GreetAsync(CancellationToken.None).GetAwaiter().GetResult();
    }

    /// <summary>Connects to a socket or pipe that exists. Otherwise listens there until a runtime connects.</summary>
    public static async Task<ProcessTarget> ByPortAsync(
        string port,
        Action<string> progress,
        CancellationToken cancellation
    )
    {
        var parsed = DiagnosticPort.Parse(port);
        if (parsed.WeListen)
        {
            progress(
                $"Waiting up to {ListenSeconds} s for a server started with "
                    + $"DOTNET_DiagnosticPorts={parsed.Address},nosuspend"
            );
        }

        return await (await OpenAsync(parsed, cancellation)).GreetAsync(cancellation);
    }

    /// <param name="namesMethods">The runtime is to list its methods at the end, which stacks need.</param>
    /// <param name="bufferMegabytes">
    /// In the server's memory. When it is full the runtime drops events, and never waits for us.
    /// </param>
    internal async Task<EventSession<T>> TraceAsync<T>(
        IEnumerable<EventPipeProvider> providers,
        bool namesMethods,
        int bufferMegabytes,
        Func<Stream, T> read,
        CancellationToken cancellation
    )
    {
        try
        {
            var starting = Client.StartEventPipeSessionAsync(providers, namesMethods, bufferMegabytes, cancellation);
            return new(await starting.WaitAsync(AnswerLimit, cancellation), read);
        }
        catch (Exception error) when (!cancellation.IsCancellationRequested)
        {
            throw Explain(error);
        }
    }

    /// <summary>
    /// Turns a failure of the client, or of its stream, into an error that says what to do. Ours and Ctrl+C pass
    /// through.
    /// </summary>
    public Exception Explain(Exception error)
    {
        if (error is InputException or MeasurementException or OperationCanceledException)
            return error;
        if (IsDenial(error.GetBaseException()))
            return AttachErrors.Denied(Name, error);
        if (error is UnsupportedCommandException or UnsupportedProtocolException)
            return AttachErrors.TooOld(Name, error);
        if (ProcessId is not { } id)
            return error is TimeoutException ? AttachErrors.NotAnswering(Name, error) : AttachErrors.Lost(Name, error);

        Thread.Sleep(ExitLag);
        var facts = ProcessFacts.Read(id);
        var unreachable = error is ServerNotAvailableException or SocketException;
        return facts switch
        {
            null => AttachErrors.Exited(Name, error),
            // On Windows, connecting to a pipe that does not exist times out.
            _ when OperatingSystem.IsWindows() && !DiagnosticsClient.GetPublishedProcesses().Contains(id) =>
                AttachErrors.NoSocket(facts, error),
            _ when error is TimeoutException || facts.IsStopped => AttachErrors.NotAnswering(Name, error),
            { IsAnotherUsers: true } when unreachable => AttachErrors.Denied(Name, error),
            _ when unreachable => AttachErrors.NoSocket(facts, error),
            _ => AttachErrors.Lost(Name, error),
        };
    }

    public Caveat WhyEventsEnded()
    {
        Thread.Sleep(ExitLag);
        return new(ProcessId is not null && Facts is null ? CaveatKind.ProcessExited : CaveatKind.EventsBrokeOff, Name);
    }

    /// <summary>Stops listening, which removes our socket. A server's own socket is left alone.</summary>
    public ValueTask DisposeAsync()
    {
        _onlyWatch.Dispose();
        return _connector?.DisposeAsync() ?? ValueTask.CompletedTask;
    }

    private static async Task<ProcessTarget> OpenAsync(DiagnosticPort port, CancellationToken cancellation)
    {
        var name = $"the process at {port.Address}";
        using var limit = CancellationTokenSource.CreateLinkedTokenSource(cancellation);
        limit.CancelAfter(TimeSpan.FromSeconds(ListenSeconds));
        try
        {
            var owner = await port.FindOwnerAsync(limit.Token);
            var facts = owner is { } id ? ProcessFacts.Read(id) : null;
            if (facts is { Runtime: ProcessRuntime.DotNet } && AttachErrors.Refusal(facts) is { } refusal)
                throw refusal;

            // The library answers a cancellation with null.
            var connector =
                await DiagnosticsClientConnector.FromDiagnosticPort(port.Setting, limit.Token)
                ?? throw new OperationCanceledException(cancellation);
            return new(connector.Instance, owner, name, connector);
        }
        catch (OperationCanceledException error) when (!cancellation.IsCancellationRequested)
        {
            throw new InputException(
                $"No process connected to {port.Address} in {ListenSeconds} s. "
                    + "Start the server with DOTNET_DiagnosticPorts set to that path and ',nosuspend', "
                    + "as the same user as tsb and with the folder shared between them.",
                error
            );
        }
        catch (Exception error)
            when (error
                    is SocketException
                        or IOException
                        or UnauthorizedAccessException
                        or ArgumentException
                        or FormatException
            )
        {
            if (port.WeListen)
            {
                throw new InputException(
                    $"Cannot listen at {port.Address}. "
                        + "Give a path of at most 100 characters in a folder that you can write to.",
                    error
                );
            }

            if (IsDenial(error))
                throw AttachErrors.Denied(name, error);
            throw new InputException(
                $"No process listens at {port.Address}. Give the socket of a running server. "
                    + "If this one is left over, delete it.",
                error
            );
        }
    }

    internal int? AskVersion() => PrivateMembers.AskVersion(Client);

    private static bool IsDenial(Exception error) =>
        error is UnauthorizedAccessException or SocketException { SocketErrorCode: SocketError.AccessDenied };

    // Resuming releases a runtime that is suspended at start-up and does nothing to any other, so it also shows that
    // one answers. The client has no time limit for an answer, hence the thread that can be left waiting.
    private async Task<ProcessTarget> GreetAsync(CancellationToken cancellation)
    {
        try
        {
            var resumed = Task.Factory.StartNew(
                Client.ResumeRuntime,
                cancellation,
                TaskCreationOptions.LongRunning,
                TaskScheduler.Default
            );
            await resumed.WaitAsync(AnswerLimit, cancellation).ConfigureAwait(false);
            AttachErrors.RequireSupported(Name, AskVersion());
            return this;
        }
        catch (Exception error)
        {
            await DisposeAsync().ConfigureAwait(false);
            throw Explain(error);
        }
    }
}
