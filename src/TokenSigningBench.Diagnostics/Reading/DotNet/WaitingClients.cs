using System.Buffers.Binary;
using System.Net.Sockets;
using System.Runtime.InteropServices;
using TokenSigningBench.Common.Files;

namespace TokenSigningBench.Diagnostics.Reading.DotNet;

/// <summary>
/// Counts the clients that wait for a process's reply. ASP.NET Core counts only the requests that begin while somebody
/// listens, but Linux knows when each connection last received and sent (sock_diag(7), linux/inet_diag.h and
/// linux/tcp.h).
/// </summary>
internal static class WaitingClients
{
    private const int Netlink = 16;
    private const int Datagram = 2;
    private const int SockDiag = 4;
    private const int ByFamily = 20;
    private const int Established = 1;
    private const int Listening = 10;
    private const int TcpInfo = 2;
    private const int HeaderBytes = 16;
    private const int MessageBytes = 72;

    /// <summary>
    /// Those whose last data came at least this long ago, and has had no answer. 0 where the system does not tell.
    /// </summary>
    public static int Count(int? processId, double sinceMs)
    {
        if (processId is null || !OperatingSystem.IsLinux())
            return 0;

        try
        {
            var own = ProcFile.List($"/proc/{processId}/fd").Select(ProcFile.LinkTarget).ToHashSet();
            var sockets = All(family: 2)
                .Concat(All(family: 10))
                .Where(each => own.Contains($"socket:[{each.Inode}]"))
                .ToList();
            var ports = sockets.Where(each => each.State == Listening).Select(each => each.Port).ToHashSet();
            return sockets.Count(each => ports.Contains(each.Port) && each.UnansweredMs >= sinceMs);
        }
        catch (SocketException)
        {
            return 0;
        }
    }

    private static List<Connection> All(byte family)
    {
        var handle = OpenSocket(Netlink, Datagram, SockDiag);
        if (handle < 0)
            return [];

        using var kernel = new Socket(new SafeSocketHandle(handle, ownsHandle: true)) { ReceiveTimeout = 1000 };
        kernel.Send(Question(family));
        List<Connection> found = [];
        var buffer = new byte[1 << 16];
        while (true)
        {
            for (
                var rest = buffer.AsSpan(0, kernel.Receive(buffer));
                !rest.IsEmpty;
                rest = rest[BitConverter.ToInt32(rest)..]
            )
            {
                if (BitConverter.ToUInt16(rest[4..]) != ByFamily)
                    return found;

                found.Add(Read(rest[HeaderBytes..BitConverter.ToInt32(rest)]));
            }
        }
    }

    // An nlmsghdr that asks for a dump, and an inet_diag_req_v2.
    private static byte[] Question(byte family) =>
        [
            .. BitConverter.GetBytes(MessageBytes),
            .. BitConverter.GetBytes((ushort)ByFamily),
            .. BitConverter.GetBytes((ushort)0x301),
            .. new byte[8],
            .. new byte[] { family, (byte)ProtocolType.Tcp, 1 << (TcpInfo - 1), 0 },
            .. BitConverter.GetBytes((1 << Established) | (1 << Listening)),
            .. new byte[48],
        ];

    // An inet_diag_msg, and its attributes, each of which has a length and a type.
    private static Connection Read(ReadOnlySpan<byte> message)
    {
        var (state, rest) = (message[1], MessageBytes);
        while (rest < message.Length && BitConverter.ToUInt16(message[(rest + 2)..]) != TcpInfo)
            rest += (BitConverter.ToUInt16(message[rest..]) + 3) & ~3;

        var unansweredMs = state == Established && rest < message.Length ? UnansweredMs(message[(rest + 4)..]) : null;
        return new(
            state,
            BinaryPrimitives.ReadUInt16BigEndian(message[4..]),
            BitConverter.ToUInt32(message[68..]),
            unansweredMs
        );
    }

    private static uint? UnansweredMs(ReadOnlySpan<byte> info)
    {
        var (sentMsAgo, receivedMsAgo) = (BitConverter.ToUInt32(info[44..]), BitConverter.ToUInt32(info[52..]));
        var (bytesSent, bytesReceived) = (BitConverter.ToUInt64(info[120..]), BitConverter.ToUInt64(info[128..]));
        return bytesReceived > 0 && (receivedMsAgo < sentMsAgo || bytesSent == 0) ? receivedMsAgo : null;
    }

    [DllImport("libc", EntryPoint = "socket")]
    private static extern int OpenSocket(int domain, int type, int protocol);

    private sealed record Connection(int State, int Port, uint Inode, uint? UnansweredMs);
}
