using Microsoft.AspNetCore.Builder;
using TokenSigningBench.Capacity.Load;
using TokenSigningBench.Client;
using TokenSigningBench.Crypto.Servers;

namespace TokenSigningBench.Tests.Capacity.Load;

public sealed class ServerCpuTests
{
    private const string Runtime = """
        # TYPE dotnet_process_cpu_time_seconds_total counter
        dotnet_process_cpu_time_seconds_total{otel_scope_name="System.Runtime",cpu_mode="user"} 2.5 1766792313000
        dotnet_process_cpu_time_seconds_total{otel_scope_name="System.Runtime",cpu_mode="system"} 0.5 1766792313000

        """;

    private const string Process = """
        process_cpu_time_seconds_total{process_cpu_state="user"} 2
        process_cpu_time_seconds_total{process_cpu_state="system"} 1

        """;

    [Theory]
    [InlineData(Runtime, 3000.0)]
    [InlineData(Process, 3000.0)]
    [InlineData(Runtime + Process, 3000.0)]
    [InlineData("process_start_time_seconds 1.7E9\nprocess_cpu_time_ns_total 3.0E9\n", 3000.0)]
    [InlineData("process_start_time_seconds 1.7E9\nprocess_cpu_seconds_total NaN\n", null)]
    public async Task Cpu_time_is_read_from_the_first_page_that_has_it(string page, double? ms) =>
        Assert.Equal(ms, await FindAndReadAsync(_ => page));

    [Theory]
    [InlineData("process_cpu_time_seconds_total 1\nprocess_start_time_seconds 10")]
    [InlineData("process_cpu_time_seconds_total 1\ntarget_info{service_instance_id=\"node\"} 1")]
    [InlineData("process_cpu_time_seconds_total 10")]
    public async Task Two_nodes_behind_one_address_are_not_taken_for_one(string page) =>
        Assert.Null(
            await FindAndReadAsync(visit => visit % 2 == 0 ? page : page.Replace("10", "20").Replace("node", "other"))
        );

    [Theory]
    [InlineData("keycloak", "http://127.0.0.1:8080/metrics http://127.0.0.1:9000/metrics")]
    [InlineData("openiddict", "http://127.0.0.1:8080/metrics")]
    public void Only_keycloak_is_asked_on_its_management_port(string server, string pages) =>
        Assert.Equal(
            pages,
            string.Join(' ', ServerCpu.UsualPages(new("http://127.0.0.1:8080/realms/tsb"), ServerProfiles.Get(server)))
        );

    private static async Task<double?> FindAndReadAsync(Func<int, string> page)
    {
        var cancellation = TestContext.Current.CancellationToken;
        var visits = 0;
        await using var mock = await Servers.MockAsync(app => app.MapGet("/metrics", () => page(visits++)));
        using var http = new TimedHttpClient();
        Uri[] pages = [new($"{mock.Urls.First()}/missing"), new($"{mock.Urls.First()}/metrics")];

        var cpu = await ServerCpu.FindAsync(http, () => new(), pages, _ => { }, cancellation);
        return cpu is null ? null : await cpu.ReadMsAsync(cancellation);
    }
}
