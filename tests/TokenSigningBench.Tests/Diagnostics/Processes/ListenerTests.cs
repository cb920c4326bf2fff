using System.Globalization;
using System.Net;
using System.Net.Sockets;
using TokenSigningBench.Diagnostics.Reading.DotNet;

namespace TokenSigningBench.Tests.Diagnostics.Processes;

public sealed class ListenerTests
{
    private static CancellationToken Cancellation => TestContext.Current.CancellationToken;

    [Fact]
    public async Task Another_program_is_found_and_is_not_taken_for_dotnet()
    {
        using var node = ChildProcess.Silent("""{ "host": "127.0.0.1", "port": 0 }""");
        var port = int.Parse(await node.ReadLineAsync(), CultureInfo.InvariantCulture);

        var listener = await Listener.FindAsync(port, Cancellation);

        Assert.Equal((node.Id, false), (listener?.ProcessId, listener?.IsDotNet));
    }

    [Fact]
    public async Task A_port_has_a_listener_only_once_it_listens()
    {
        using var socket = new Socket(SocketType.Stream, ProtocolType.Tcp);
        socket.Bind(new IPEndPoint(IPAddress.Loopback, 0));
        var port = Assert.IsType<IPEndPoint>(socket.LocalEndPoint).Port;
        Assert.Null(await Listener.FindAsync(port, Cancellation));

        socket.Listen();

        Assert.Equal(Environment.ProcessId, (await Listener.FindAsync(port, Cancellation))?.ProcessId);
    }

    [Theory]
    [InlineData(-1)]
    [InlineData(70000)]
    public async Task A_number_that_is_no_port_has_none(int port) =>
        Assert.Null(await Listener.FindAsync(port, Cancellation));

    [Theory]
    [InlineData(5001, 4121)]
    [InlineData(443)]
    [InlineData(501)]
    [InlineData(50211)]
    public void Netstat_is_read_in_any_language(int port, params int[] ids)
    {
        const string Output = """
            Aktive Verbindungen

              Proto  Lokale Adresse         Remoteadresse          Status           PID
              TCP    0.0.0.0:443            0.0.0.0:0              ABHÖREN         4
              TCP    127.0.0.1:5001         0.0.0.0:0              ABHÖREN         4121
              TCP    127.0.0.1:50211        127.0.0.1:5001         HERGESTELLT     900
              TCP    [::1]:5001             [::]:0                 ABHÖREN         4121
              UDP    0.0.0.0:5001           *:*                                    77
            """;

        Assert.Equal(ids, Listener.FromNetstat(Output.ReplaceLineEndings("\r\n"), port));
    }
}
