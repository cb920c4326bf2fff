namespace IdentityServerApp.Faults;

/// <summary>Polls with Thread.Sleep on a pool thread.</summary>
internal sealed class MainframeGateway : ISignInStep
{
    public const string Fault = "thread-sleep";

    public static void Add(WebApplicationBuilder builder) =>
        builder.Services.AddSingleton<ISignInStep, MainframeGateway>();

    public Task RunAsync(Account account)
    {
        using var cost = Planted.Time(Fault);
        WaitForSession(readyAt: Environment.TickCount64 + 190);
        return Task.CompletedTask;
    }

    private static void WaitForSession(long readyAt)
    {
        while (Environment.TickCount64 < readyAt)
            Thread.Sleep(50);
    }
}
