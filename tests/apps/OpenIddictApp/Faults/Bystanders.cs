using Prometheus;

namespace OpenIddictApp.Faults;

/// <summary>Things that slow no login, and that get in the way of watching one.</summary>
internal static class Bystanders
{
    public const string Metrics = "prometheus";
    public const string Threads = "thousand-threads";

    /// <summary>As prometheus-net does by default, which listens to Kestrel's and HttpClient's events.</summary>
    public static void AddMetrics(WebApplicationBuilder builder) =>
        builder.Services.AddSingleton(EventCounterAdapter.StartListening());

    public static void AddThreads(WebApplicationBuilder builder)
    {
        for (var count = builder.Configuration.GetValue("Threads", 1000); count > 0; count--)
            new Thread(() => Thread.Sleep(Timeout.Infinite), maxStackSize: 256 * 1024) { IsBackground = true }.Start();
    }
}
