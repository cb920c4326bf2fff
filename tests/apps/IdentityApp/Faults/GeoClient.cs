using System.Net.Sockets;
using Microsoft.AspNetCore.Identity;

namespace IdentityApp.Faults;

/// <summary>
/// Makes a new connection for each call, over a network on which that takes long. Cured, it keeps one client.
/// </summary>
internal sealed class GeoClient(RemoteParties parties, IConfiguration settings) : ISignInStep, IDisposable
{
    private readonly HttpClient _kept = NewClient();

    public async Task RunAsync(IdentityUser user)
    {
        using var fresh = settings.IsCured() ? null : NewClient();
        await (fresh ?? _kept).GetStringAsync(new Uri(parties.Web, "loyalty?delayMs=0"));
    }

    public void Dispose() => _kept.Dispose();

    private static HttpClient NewClient() => new(new SocketsHttpHandler { ConnectCallback = ConnectAsync });

    private static async ValueTask<Stream> ConnectAsync(
        SocketsHttpConnectionContext context,
        CancellationToken cancellation
    )
    {
        await Task.Delay(300, cancellation);
        var socket = new Socket(SocketType.Stream, ProtocolType.Tcp);
        await socket.ConnectAsync(context.DnsEndPoint, cancellation);
        return new NetworkStream(socket, ownsSocket: true);
    }
}
