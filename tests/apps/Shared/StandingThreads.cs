using System.Net;
using System.Net.Sockets;
using System.Runtime.CompilerServices;

namespace Apps.Shared;

/// <summary>Threads that stay in one place for a minute, to be seen in a dump.</summary>
internal static class StandingThreads
{
    private static readonly TimeSpan Stay = TimeSpan.FromMinutes(1);
    private static readonly object Gate = new();

    public static void Start(string place, int threads)
    {
        ThreadStart work = place switch
        {
            "socket" => AtSocket,
            "lock" => AtLock,
            "semaphore" => AtSemaphore,
            "computing" => Computing,
            _ => () => Thread.Sleep(Stay),
        };
        for (var number = 0; number < threads; number++)
            new Thread(work) { IsBackground = true }.Start();
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static void AtSemaphore()
    {
        using var empty = new SemaphoreSlim(0);
        empty.Wait(Stay);
    }

    private static void AtSocket()
    {
        using var silent = new TcpListener(IPAddress.Loopback, 0);
        silent.Start();
        using var client = new Socket(SocketType.Stream, ProtocolType.Tcp);
        client.Connect(silent.LocalEndpoint);
        client.Receive(new byte[1]);
    }

    // The one that gets the lock keeps it.
    private static void AtLock()
    {
        lock (Gate)
            Thread.Sleep(Stay);
    }

    private static void Computing()
    {
        var (end, sum) = (Environment.TickCount64 + Stay.TotalMilliseconds, 1L);
        while (Environment.TickCount64 < end)
        {
            for (var turn = 0; turn < 1_000_000; turn++)
                sum = (sum * 31) + turn;

            GC.KeepAlive(sum);
        }
    }
}
