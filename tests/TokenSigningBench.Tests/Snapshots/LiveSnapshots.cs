using TokenSigningBench.Client;
using TokenSigningBench.Common.Documents;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Crypto.Servers;
using TokenSigningBench.Diagnostics;
using TokenSigningBench.Diagnostics.Model;
using TokenSigningBench.Diagnostics.Reading.Url;
using TokenSigningBench.Diagnostics.Reports;
using TokenSigningBench.Tests.Audit.Rules;
using TokenSigningBench.Tests.Client;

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
            [new(TimedStep.Connect, 1, 1), new(TimedStep.Discovery, 2, 3)],
            [
                UrlTraceTests.Login((Hop.Authorize, 90), (Hop.Password, 400), (Hop.Callback, 200), (Hop.Token, 300)),
                UrlTraceTests.Login((Hop.Authorize, 5), (Hop.Password, 110), (Hop.Callback, 40), (Hop.Token, 80)),
                UrlTraceTests.Login((Hop.Authorize, 6), (Hop.Password, 120), (Hop.Callback, 50), (Hop.Token, 90)),
            ],
            [],
            "code",
            [new(CaveatKind.ProbeRefused, "id_token")]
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

        return Verify(MarkdownRenderer.Render(DiagnosisReport.Build(result)) + Json.Write(result))
            .UseFileName($"diagnose-url-{server}");
    }
}
