using System.Runtime;

namespace IdentityServerApp.Faults;

/// <summary>
/// Takes a new large buffer for each frame. Only a full collection frees those, and it must walk a large cache.
/// </summary>
internal sealed class AvatarRenderer : ISignInStep
{
    public const string Fault = "large-buffers";

    private readonly LinkedList<string> _rendered = new(
        Enumerable.Range(0, 3_000_000).Select(number => $"avatar-{number}")
    );

    public static void Add(WebApplicationBuilder builder)
    {
        // The same as ConcurrentGarbageCollection=false, which is often set to save a thread's memory.
        GCSettings.LatencyMode = GCLatencyMode.Batch;
        builder.Services.AddSingleton<ISignInStep>(new AvatarRenderer());
    }

    public Task RunAsync(Account account)
    {
        using var cost = Planted.TimePauses(Fault);
        var checksum = Enumerable.Range(0, 300).Sum(frame => RenderFrame(account, frame)[0]);
        lock (_rendered)
            _rendered.AddLast($"{account.Id}-{checksum}");
        return Task.CompletedTask;
    }

    private static byte[] RenderFrame(Account account, int frame)
    {
        var pixels = new byte[512 * 512 * 4];
        pixels.AsSpan(0, 512).Fill((byte)(account.Id[0] + frame));
        return pixels;
    }
}
