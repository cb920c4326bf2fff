using Microsoft.Diagnostics.NETCore.Client;
using Microsoft.Diagnostics.Tracing;
using TokenSigningBench.Diagnostics.Reading.DotNet;

namespace TokenSigningBench.Tests.Diagnostics.Processes;

public sealed class PrivateMembersTests
{
    [Fact]
    public void The_client_still_tells_a_runtimes_version() =>
        Assert.Equal(Environment.Version.Major, PrivateMembers.AskVersion(new(Environment.ProcessId)));

    [Fact]
    public async Task A_stream_of_events_still_passes_through_a_trace_log()
    {
        var token = TestContext.Current.CancellationToken;
        using var session = new DiagnosticsClient(Environment.ProcessId).StartEventPipeSession(
            EventProviders.Burst,
            requestRundown: false
        );
        using var recorded = new MemoryStream();
        await Task.WhenAll(session.EventStream.CopyToAsync(recorded, token), session.StopAsync(token));
        recorded.Position = 0;

        var heard = 0;
        using var events = new EventPipeEventSource(recorded);
        var source = StreamedTraceLog.Over(events, token);
        source.AllEvents += _ => heard++;
        source.Process();

        Assert.NotEqual(0, heard);
    }
}
