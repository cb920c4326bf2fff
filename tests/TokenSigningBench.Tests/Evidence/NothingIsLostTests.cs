using CsCheck;
using TokenSigningBench.Core.Costs;
using TokenSigningBench.Core.Diagnostics.Counting;
using TokenSigningBench.Core.Diagnostics.Judging;
using TokenSigningBench.Core.Diagnostics.Model;
using TokenSigningBench.Core.Diagnostics.Reading;
using TokenSigningBench.Core.Diagnostics.Reading.DotNet;
using TokenSigningBench.Core.Diagnostics.Reading.Url;
using TokenSigningBench.Core.Inputs;
using TokenSigningBench.Core.Live;

namespace TokenSigningBench.Tests.Evidence;

/// <summary>What holds for any traffic, whichever reader it goes through.</summary>
public sealed class NothingIsLostTests
{
    private static readonly (string Method, string Path)[] Endpoints =
    [
        ("GET", "/connect/authorize"),
        ("GET", "/Account/Login"),
        ("POST", "/Account/Login"),
        ("POST", "/connect/token"),
        ("POST", "/connect/token"),
        ("GET", "/connect/userinfo"),
        ("GET", "/api/orders"),
    ];

    // Mostly healthy, so that there is a verdict to spoil.
    private static readonly Gen<Visit> AnyVisit = Gen.Select(
        Gen.OneOfConst(Endpoints),
        Gen.Int[0, 600_000],
        Gen.Frequency((60, Gen.Int[1, 90]), (1, Gen.Int[1, 9000])),
        Gen.FrequencyConst((150, 200), (3, 400), (1, 499), (1, 500)),
        (endpoint, startMs, ms, status) => new Visit(endpoint.Method, endpoint.Path, Visit.Monday.AddMilliseconds(startMs), ms, status)
    );

    public static TheoryData<string> Readers => ["log", "otlp", "jaeger", "har", "events", "url"];

    [Theory]
    [MemberData(nameof(Readers))]
    public void Every_request_is_reported_or_counted(string reader)
    {
        var random = new PCG(1, 1);
        foreach (var count in new[] { 1, 2, 7, 60, 5000 })
        {
            var trace = Read(reader, AnyVisit.Array[count].Generate(random, null, out _));

            var reported = trace.Logins.Sum(login => login.Weight * login.Requests.Count);
            Assert.Equal(count, reported + trace.Coverage.OtherRequests + trace.Coverage.LostRequests, tolerance: 1e-6);
            Assert.Equal(trace.Coverage.Requests, reported, tolerance: 1e-6);
        }
    }

    [Theory]
    [MemberData(nameof(Readers))]
    public void A_request_that_is_slower_or_fails_never_makes_the_verdict_healthier(string reader)
    {
        var random = new PCG(2, 2);
        HashSet<Health> seen = [];
        for (var trial = 0; trial < 60; trial++)
        {
            var visits = AnyVisit.Array[5, 60].Generate(random, null, out _);
            var before = Attributor.Diagnose([Read(reader, visits)], new(), gateMs: 1000);
            for (var step = 0; step < 4; step++)
            {
                var index = (int)random.Next((uint)visits.Length);
                visits[index] =
                    random.Next(4) == 0
                        ? visits[index] with
                        {
                            Status = 500,
                        }
                        : visits[index] with
                        {
                            Ms = visits[index].Ms + Math.Pow(10, 1 + random.Next(4)),
                        };
                var after = Attributor.Diagnose([Read(reader, visits)], new(), gateMs: 1000);

                Assert.True(after.Health >= before.Health, $"{visits[index]} turned '{before.Summary}' into '{after.Summary}'");
                seen.Add((before = after).Health);
            }
        }

        Assert.Contains(Health.Healthy, seen);
        Assert.Contains(Health.Unhealthy, seen);
    }

    private static Trace Read(string reader, Visit[] visits)
    {
        Trace File(string text) =>
            EvidenceFile.Read(InputSource.FromText(reader, text), new(), new([]), TestContext.Current.CancellationToken).Recorded!.Trace!;
        return reader switch
        {
            "log" => File(Visit.Log(visits)),
            "otlp" => File(Visit.Otlp(visits)),
            "jaeger" => File(Visit.Jaeger(visits)),
            "har" => File(Visit.Har(visits)),
            "events" => FromEvents(visits),
            _ => FromUrl(visits),
        };
    }

    private static Trace FromEvents(Visit[] visits)
    {
        var sample = new LoginSample(new([]));
        var tracker = new RequestTracker(request =>
            sample.Add(
                new(
                    request.Method,
                    request.Path,
                    Visit.Monday.AddMilliseconds(request.StartMs),
                    request.EndMs - request.StartMs,
                    request.Status,
                    () => []
                )
            )
        );
        var events =
            from visit in visits
            let at = new EventOrigin((visit.Start - Visit.Monday).TotalMilliseconds, 1, Guid.NewGuid())
            from isStart in new[] { true, false }
            select (Visit: visit, At: isStart ? at : at with { Ms = at.Ms + visit.Ms }, IsStart: isStart);
        foreach (var (visit, at, isStart) in events.OrderBy(each => each.At.Ms))
        {
            if (isStart)
                tracker.RequestStarted(at, visit.Method, visit.Path);
            tracker.RequestOf(at)!.Status = visit.Status;
            if (!isStart)
                tracker.RequestStopped(at);
        }

        return sample.ToTrace(EvidenceKind.Watch, new("a process"));
    }

    private static Trace FromUrl(Visit[] visits)
    {
        var logins = visits.Select(visit => new SeenLogin([
            new(Hop.Token, "POST /token", visit.Ms) { Outcome = visit.Status == 500 ? Outcome.Failed : Outcome.Succeeded },
        ]));
        var costs = new UnitCosts([], []);
        return UrlTrace.Of(
            new([], [.. logins], [], "client-credentials", []),
            RequestCost.Of(LoginModel.Usual, new(null)),
            costs,
            null,
            isKeyKnown: false
        );
    }
}
