using TokenSigningBench.Core.Diagnosis;
using TokenSigningBench.Core.Live;
using TokenSigningBench.Core.Reports;
using TokenSigningBench.Core.Servers;
using TokenSigningBench.Core.Text;
using TokenSigningBench.Tests.Diagnosis;

namespace TokenSigningBench.Tests.Snapshots;

/// <summary>The diagnosis of a URL, from invented observations.</summary>
public sealed class LiveSnapshots
{
    [Theory]
    [InlineData("duende")]
    [InlineData("openiddict")]
    [InlineData("keycloak")]
    public Task Diagnosis(string server)
    {
        var seen = new Observations(
            [new(Step.Connect, 1, 1), new(Step.Discovery, 2, 3)],
            [new(Hop.Authorize, 5, 6), new(Hop.Password, 110, 120), new(Hop.Callback, 40, 50), new(Hop.Token, 80, 90)],
            [],
            "code",
            ["A note."]
        )
        {
            IssuesRefreshToken = true,
        };
        var request = new DiagnosisRequest(Samples.Read(Samples.Token(8192), Samples.Identity()))
        {
            Server = ServerProfiles.Get(server),
            Seen = seen,
        };
        var result = RuleTests.Diagnose(request);

        return Verify(MarkdownRenderer.Render(DiagnosisReport.Build(result)) + Json.Write(result)).UseFileName($"diagnose-url-{server}");
    }
}
