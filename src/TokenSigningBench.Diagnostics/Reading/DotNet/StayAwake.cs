using System.Runtime.InteropServices;

namespace TokenSigningBench.Diagnostics.Reading.DotNet;

/// <summary>
/// Keeps tsb from being suspended while it reads a server's events. The runtime waits for a reader that has stopped,
/// and meanwhile cannot shut down or make its first HttpClient call. Ctrl+Z is ignored. SIGSTOP cannot be, so on Linux
/// a timer of the kernel's sends SIGCONT each second (timer_create(2)).
/// </summary>
internal sealed class StayAwake : IDisposable
{
    private const int MonotonicClock = 1;
    private const int Continue = 18;

    private readonly PosixSignalRegistration? _controlZ = OperatingSystem.IsWindows()
        ? null
        : PosixSignalRegistration.Create(PosixSignal.SIGTSTP, context => context.Cancel = true);
    private readonly nint? _timer;

    public StayAwake()
    {
        if (!OperatingSystem.IsLinux() || !Environment.Is64BitProcess)
            return;

        // struct sigevent has 64 bytes: a value, the signal, and 0 for "send that signal".
        var notice = new int[16];
        notice[2] = Continue;
        if (CreateTimer(MonotonicClock, notice, out var timer) == 0 && SetTimer(timer, 0, [1, 0, 1, 0], 0) == 0)
            _timer = timer;
    }

    public void Dispose()
    {
        _controlZ?.Dispose();
        if (_timer is { } timer)
            _ = DeleteTimer(timer);
    }

    // Before version 2.34, glibc has them only in librt. musl answers to that name too.
    [DllImport("librt.so.1", EntryPoint = "timer_create")]
    private static extern int CreateTimer(int clock, int[] notice, out nint timer);

    [DllImport("librt.so.1", EntryPoint = "timer_settime")]
    private static extern int SetTimer(nint timer, int flags, long[] intervalAndFirst, nint previous);

    [DllImport("librt.so.1", EntryPoint = "timer_delete")]
    private static extern int DeleteTimer(nint timer);
}
