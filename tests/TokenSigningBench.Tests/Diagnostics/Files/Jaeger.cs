using System.Diagnostics;

namespace TokenSigningBench.Tests.Diagnostics.Files;

/// <summary>The real Jaeger, in memory, with every port on loopback.</summary>
internal sealed class Jaeger : IDisposable
{
    private static readonly string[] UnusedPorts =
    [
        "admin.http.host-port",
        "collector.grpc-server.host-port",
        "collector.http-server.host-port",
        "http-server.host-port",
        "processor.jaeger-binary.server-host-port",
        "processor.jaeger-compact.server-host-port",
        "processor.zipkin-compact.server-host-port",
        "query.grpc-server.host-port",
    ];

    private readonly string _zipkin = FreeAddress();
    private readonly string _query = FreeAddress();
    private readonly Process _process;

    public Jaeger() =>
        _process = Peer.Start(
            "jaeger-all-in-one",
            [
                "--log-level=fatal",
                $"--collector.zipkin.host-port={_zipkin}",
                $"--query.http-server.host-port={_query}",
                .. UnusedPorts.Select(option => $"--{option}={FreeAddress()}"),
            ]
        );

    public string ZipkinUrl => $"http://{_zipkin}/api/v2/spans";

    public async Task<string> DownloadAsync(string service)
    {
        using var http = new HttpClient();
        return await http.GetStringAsync(
            $"http://{_query}/api/traces?service={service}&limit=1000",
            TestContext.Current.CancellationToken
        );
    }

    public void Dispose()
    {
        _process.Kill();
        _process.Dispose();
    }

    private static string FreeAddress() => $"127.0.0.1:{Peer.FreePort()}";
}
