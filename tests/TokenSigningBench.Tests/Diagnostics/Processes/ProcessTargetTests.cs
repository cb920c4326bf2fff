using System.Diagnostics.Tracing;
using System.Net.Sockets;
using Microsoft.Diagnostics.NETCore.Client;
using TokenSigningBench.Diagnostics.Reading.DotNet;

namespace TokenSigningBench.Tests.Diagnostics.Processes;

public sealed class ProcessTargetTests : IDisposable
{
    private const string Secret = "hunter2";

    private readonly TempFolder _folder = new();

    public static bool IsLinux => OperatingSystem.IsLinux();

    private static CancellationToken Cancellation => TestContext.Current.CancellationToken;

    public void Dispose() => _folder.Dispose();

    [Fact(Skip = "Needs Linux.", SkipUnless = nameof(IsLinux))]
    public async Task A_server_is_found_by_its_port_traced_by_its_id_and_explained_when_it_stops_or_exits()
    {
        using var server = ChildProcess.Server();
        var port = await server.ServingAsync();
        Assert.Equal(new Listener(server.Id, "dotnet", IsDotNet: true), await Listener.FindAsync(port, Cancellation));

        await using var target = ProcessTarget.ById(server.Id);
        Assert.Equal(($"process {server.Id}", server.Id), (target.Name, target.ProcessId));
        await AssertTracesAsync(target);

        AssertSays<InputException>("sudo", target.Explain(new SocketException((int)SocketError.AccessDenied)));
        AssertSays<InputException>(".NET 8 or later", target.Explain(new UnsupportedCommandException(Secret)));
        AssertSays<MeasurementException>("broke off", target.Explain(new IOException(Secret)));
        Assert.IsType<OperationCanceledException>(target.Explain(new OperationCanceledException()));

        server.Signal("STOP");
        AssertSays<MeasurementException>("no answer", target.Explain(new TimeoutException()));
        AssertSays<InputException>($"kill -CONT {server.Id}", Record.Exception(() => ProcessTarget.ById(server.Id)));
        server.Signal("CONT");

        using var session = Trace(target);
        server.End();
        var failure = await Assert.ThrowsAnyAsync<Exception>(() => session.StopAsync(Cancellation));
        AssertSays<MeasurementException>($"process {server.Id} exited", target.Explain(failure));
        AssertSays<InputException>("There is no process", Record.Exception(() => ProcessTarget.ById(server.Id)));
    }

    [Theory]
    [InlineData(0)]
    [InlineData(-1)]
    [InlineData(int.MaxValue)]
    public void An_id_that_is_no_process_is_refused(int id) =>
        AssertSays<InputException>($"There is no process {id}", Record.Exception(() => ProcessTarget.ById(id)));

    [Fact]
    public void Our_own_id_is_refused() =>
        AssertSays<InputException>("tsb itself", Record.Exception(() => ProcessTarget.ById(Environment.ProcessId)));

    [Fact(Skip = "Needs Linux.", SkipUnless = nameof(IsLinux))]
    public void Another_program_is_named_without_its_arguments()
    {
        using var sleep = new ChildProcess(Peer.Start("sleep", ["600.25"]));

        var error = Assert.Throws<InputException>(() => ProcessTarget.ById(sleep.Id));

        Assert.Contains("(sleep) is not a .NET process", error.Message);
        Assert.DoesNotContain("600.25", error.Message);
    }

    [Fact(Skip = "Needs Linux.", SkipUnless = nameof(IsLinux))]
    public async Task A_server_with_diagnostics_off_is_told_how_to_turn_them_on()
    {
        using var server = ChildProcess.Server(("DOTNET_EnableDiagnostics", "0"), ("DB_PASSWORD", Secret));
        await server.ServingAsync();

        AssertSays<InputException>(
            "without DOTNET_EnableDiagnostics=0",
            Record.Exception(() => ProcessTarget.ById(server.Id))
        );
    }

    [Fact(Skip = "Needs Linux.", SkipUnless = nameof(IsLinux))]
    public async Task A_socket_that_is_out_of_sight_is_explained_and_can_be_given_as_the_port()
    {
        using var server = ChildProcess.Server(("TMPDIR", Directory.CreateDirectory(_folder[Secret]).FullName));
        await server.ServingAsync();
        var socket = _folder["moved"];
        File.Move(Directory.GetFiles(_folder[Secret], "dotnet-diagnostic-*").Single(), socket);

        AssertSays<InputException>("another TMPDIR", Record.Exception(() => ProcessTarget.ById(server.Id)));
        foreach (var port in new[] { socket, $"{socket},connect" })
        {
            await using var target = await ProcessTarget.ByPortAsync(port, Assert.Fail, Cancellation);
            Assert.Equal(($"the process at {socket}", server.Id), (target.Name, target.ProcessId));
            await AssertTracesAsync(target);
        }

        server.End();
        AssertSays<InputException>(
            "left over",
            await Record.ExceptionAsync(() => ProcessTarget.ByPortAsync(socket, Assert.Fail, Cancellation))
        );
    }

    [Fact(Skip = "Needs Linux.", SkipUnless = nameof(IsLinux))]
    public async Task A_runtime_that_connects_to_us_is_resumed_and_our_socket_is_removed()
    {
        var socket = _folder["reverse"];
        List<string> progress = [];
        using var server = ChildProcess.Server(("DOTNET_DiagnosticPorts", $"{socket},suspend"));

        await using (var target = await ProcessTarget.ByPortAsync(socket, progress.Add, Cancellation))
        {
            await server.ServingAsync();
            await AssertTracesAsync(target);
            Assert.Null(target.ProcessId);
            AssertSays<MeasurementException>("If it exited", target.Explain(new EndOfStreamException()));
        }

        Assert.Contains($"DOTNET_DiagnosticPorts={socket}", Assert.Single(progress));
        Assert.False(Path.Exists(socket));
    }

    [Fact(Skip = "Needs Linux.", SkipUnless = nameof(IsLinux))]
    public async Task Cancelling_the_wait_removes_our_socket()
    {
        using var cancel = new CancellationTokenSource();
        var waiting = ProcessTarget.ByPortAsync(_folder["reverse"], _ => { }, cancel.Token);
        Assert.True(SpinWait.SpinUntil(() => Path.Exists(_folder["reverse"]), TimeSpan.FromSeconds(20)));

        await cancel.CancelAsync();

        await Assert.ThrowsAnyAsync<OperationCanceledException>(() => waiting);
        Assert.False(Path.Exists(_folder["reverse"]));
    }

    [Theory(Skip = "Needs Linux.", SkipUnless = nameof(IsLinux))]
    [InlineData("notes.txt", "No process listens")]
    [InlineData("notes.txt,listen", "exists already")]
    [InlineData("missing,connect", "There is no diagnostic port")]
    [InlineData("missing/socket", "Cannot listen")]
    [InlineData(
        "long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long",
        "Cannot listen"
    )]
    [InlineData("socket,nosuspend", "Give PATH, PATH,connect or PATH,listen")]
    public async Task A_port_that_cannot_work_is_refused_and_no_file_is_touched(string port, string message)
    {
        var notes = _folder.Write("notes.txt", "mine");

        AssertSays<InputException>(
            message,
            await Record.ExceptionAsync(() => ProcessTarget.ByPortAsync(_folder[port], _ => { }, Cancellation))
        );
        Assert.Equal("mine", File.ReadAllText(notes));
    }

    [Theory]
    [InlineData("java", "jcmd", "/opt/jdk/bin/java", "/opt/jdk/lib/server/libjvm.so")]
    [InlineData("java", "jcmd")]
    [InlineData(
        "w3wp",
        ".NET Framework",
        @"C:\inetsrv\w3wp.exe",
        @"C:\Windows\Microsoft.NET\Framework64\v4.0.30319\clr.dll"
    )]
    [InlineData("nginx", "not a .NET process", "/usr/sbin/nginx", "/usr/lib/libc.so.6")]
    public void A_runtime_that_cannot_be_watched_is_known_by_its_libraries(
        string name,
        string message,
        params string[] modules
    ) =>
        AssertSays<InputException>(
            message,
            AttachErrors.Refusal(ProcessFacts.FromModules(int.MaxValue, name, modules))
        );

    [Theory]
    [InlineData("/usr/share/dotnet/shared/Microsoft.NETCore.App/8.0.11/libcoreclr.so (deleted)")]
    [InlineData("/app/libcoreclr.so")]
    public void A_shared_or_self_contained_runtime_is_accepted(string library)
    {
        var facts = ProcessFacts.FromModules(int.MaxValue, "Login", ["/app/Login", library]);

        Assert.Equal(ProcessRuntime.DotNet, facts.Runtime);
        Assert.Null(AttachErrors.Refusal(facts));
    }

    [Fact]
    public async Task The_runtime_tells_its_version_and_an_old_one_is_refused()
    {
        using var server = ChildProcess.Server();
        await server.ServingAsync();
        await using var target = ProcessTarget.ById(server.Id);

        Assert.Equal(Environment.Version.Major, target.AskVersion());
        AssertSays<InputException>(
            "is .NET 7, and watching needs .NET 8",
            Record.Exception(() => AttachErrors.RequireSupported("it", 7))
        );
    }

    private static EventPipeSession Trace(ProcessTarget target) =>
        target.Client.StartEventPipeSession(
            new EventPipeProvider("System.Runtime", EventLevel.Informational),
            false,
            1
        );

    private static async Task AssertTracesAsync(ProcessTarget target)
    {
        using var session = Trace(target);
        using var events = new MemoryStream();
        await Task.WhenAll(session.EventStream.CopyToAsync(events, Cancellation), session.StopAsync(Cancellation));
        Assert.Equal("Nettrace"u8.ToArray(), events.ToArray().Take(8));
    }

    private static void AssertSays<T>(string message, Exception? error)
        where T : Exception
    {
        var said = Assert.IsType<T>(error).Message;
        Assert.Contains(message, said);
        Assert.DoesNotContain(Secret, said);
    }
}
