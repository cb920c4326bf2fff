using System.Text.Json;
using TokenSigningBench.Diagnostics.Reading.DotNet;

namespace TokenSigningBench.Tests.Diagnostics.Processes;

/// <summary>A class of its own, so that other tests run during its wait.</summary>
public sealed class SilentPortTests
{
    [Fact]
    public async Task A_port_that_never_answers_is_given_up()
    {
        Assert.SkipWhen(OperatingSystem.IsWindows(), "Needs Unix sockets.");
        using var folder = new TempFolder();
        using var silent = ChildProcess.Silent(JsonSerializer.Serialize(folder["silent"]));
        await silent.ReadLineAsync();

        var error = await Assert.ThrowsAsync<MeasurementException>(() =>
            ProcessTarget.ByPortAsync(folder["silent"], Assert.Fail, TestContext.Current.CancellationToken)
        );

        Assert.Contains("no answer", error.Message);
    }
}
