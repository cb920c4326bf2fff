using System.Globalization;
using System.Text.RegularExpressions;
using TokenSigningBench.Audit.Inputs;
using TokenSigningBench.Diagnostics.Judging;
using TokenSigningBench.Diagnostics.Model;
using TokenSigningBench.Diagnostics.Reading;
using TokenSigningBench.Diagnostics.Reports;

namespace TokenSigningBench.Tests.Diagnostics.Files;

/// <summary>What holds for any day, whichever reader it goes through.</summary>
public sealed partial class NothingIsLostTests
{
    private const int Hours = 3;

    // What can happen to a request, and the share of its step that it happens to.
    private static readonly Func<Visit, Random, Visit>[] Faults =
    [
        (visit, _) => visit,
        (visit, random) => Slower(visit, random.Next(250, 600)),
        (visit, random) => Slower(visit, random.Next(1000, 9000)),
        (visit, _) => visit with { Status = 500 },
        (visit, random) => Slower(visit, random.Next(3000, 30_000)) with { Status = 499 },
    ];

    private static readonly double[] Shares = [0.1, 0.6, 1];

    public static TheoryData<string> Forms => [.. Traffic.Forms];

    [Theory]
    [MemberData(nameof(Forms))]
    public void Counts_equal_the_inputs(string form)
    {
        var random = new Random(1);
        foreach (var logins in Days(random).Append(Day(random, 700, Faults[3], 0.1)))
        {
            var others = OtherTraffic(random);
            var coverage = Assert.Single(Diagnose(form, new([.. logins, .. others])).Coverage);

            Assert.Equal(
                (logins.Count, others.Count, 0),
                (coverage.Requests, coverage.OtherRequests, coverage.LostRequests)
            );
            Assert.Equal(
                logins
                    .GroupBy(
                        Endpoint,
                        (endpoint, visits) =>
                            (endpoint, visits.LongCount(), visits.LongCount(visit => visit.Status < 400))
                    )
                    .Order(),
                coverage.Steps!.Select(step => (step.Endpoint, step.Requests, step.Passed)).Order()
            );
        }
    }

    [Theory]
    [MemberData(nameof(Forms))]
    public void No_reported_time_exceeds_the_longest_that_the_evidence_gave(string form)
    {
        foreach (var logins in Days(new(2)))
        {
            var found = Diagnose(form, new(logins));

            // A login is at most the longest request of each step. Words have three digits.
            var longest = logins.GroupBy(Endpoint).ToDictionary(step => step.Key, step => step.Max(visit => visit.Ms));
            var said = Time()
                .Matches(string.Join(' ', found.Causes.Select(cause => cause.Message).Append(found.Summary)))
                .Select(Ms);
            Assert.All(found.Coverage[0].Steps!, step => Assert.InRange(step.MedianMs ?? 0, 0, longest[step.Endpoint]));
            Assert.All(found.Causes, cause => Assert.InRange(cause.Ms, 0, longest[cause.Endpoint!]));
            Assert.All(
                [found.Logins.MeanMs, found.Logins.P50Ms, found.Logins.P95Ms, found.Logins.MaxMs],
                ms => Assert.InRange(ms, 0, longest.Values.Sum())
            );
            Assert.All(said, ms => Assert.InRange(ms, 0, 1.01 * longest.Values.Sum()));
        }
    }

    [Theory]
    [MemberData(nameof(Forms))]
    public void Other_traffic_or_fewer_reasons_never_make_the_verdict_healthier(string form)
    {
        var random = new Random(3);
        HashSet<Health> seen = [];
        foreach (var logins in Days(random))
        {
            var before = Diagnose(form, new(logins));
            var services = Many(random, start => new("POST", "/connect/token", start, 8));
            Traffic[] variants =
            [
                new([.. logins, .. OtherTraffic(random)]),
                new([.. logins, .. services]),
                new(logins, hasReasons: false),
            ];
            Assert.All(variants, traffic => AssertNoHealthier(before, Diagnose(form, traffic)));
            seen.Add(before.Health);
        }

        Assert.Superset(new HashSet<Health> { Health.Healthy, Health.Unhealthy }, seen);
    }

    [Theory]
    [MemberData(nameof(Forms))]
    public void A_request_that_is_slower_or_fails_never_makes_the_verdict_healthier(string form)
    {
        var random = new Random(4);
        foreach (var logins in Days(random))
        {
            var before = Diagnose(form, new(logins));
            var index = random.Next(logins.Count);
            logins[index] = random.GetItems(Faults[1..], 1)[0](logins[index], random);

            AssertNoHealthier(before, Diagnose(form, new(logins)));
        }
    }

    [Theory]
    [MemberData(nameof(Forms))]
    public void The_planted_cause_comes_first_where_the_form_can_show_it(string form)
    {
        var (slow, failing) = (
            Diagnose(form, new(Day(new(5), 20, Faults[2], 1))),
            Diagnose(form, new(Day(new(5), 20, Faults[3], 0.6)))
        );

        var showsReasons = form is not ("access log" or "har");
        Assert.Equal((Health.Unhealthy, Health.Unhealthy), (slow.Health, failing.Health));
        Assert.Equal(showsReasons, slow.Causes[0].Id == "slow-query");
        Assert.Equal(
            showsReasons,
            failing.Causes[0].Message.Contains("Sequence contains no elements", StringComparison.Ordinal)
        );
    }

    private static void AssertNoHealthier(LoginDiagnosis before, LoginDiagnosis after) =>
        Assert.True(
            after.Health >= before.Health && after.Gate!.Verdict >= before.Gate!.Verdict,
            $"{before.Health}, {before.Gate!.Verdict}: {before.Summary}\nbecame {after.Health}, {after.Gate!.Verdict}: {after.Summary}"
        );

    private static IEnumerable<List<Visit>> Days(Random random) =>
        from fault in Faults
        from share in Shares
        select Day(random, random.Next(6, 30), fault, share);

    private static List<Visit> Day(Random random, int logins, Func<Visit, Random, Visit> fault, double share)
    {
        var step = random.Next(3);
        return
        [
            .. Enumerable
                .Range(0, logins)
                .SelectMany(_ =>
                    Visit
                        .Login(AnyTime(random))
                        .Select((visit, at) => at == step && random.NextDouble() < share ? fault(visit, random) : visit)
                ),
        ];
    }

    private static List<Visit> OtherTraffic(Random random) =>
        Many(
            random,
            start =>
                new(
                    random.Next(2) == 0 ? "GET" : "POST",
                    "/api/orders",
                    start,
                    random.Next(1, 3000),
                    random.GetItems([200, 302, 404, 500], 1)[0]
                )
        );

    private static List<Visit> Many(Random random, Func<DateTime, Visit> visit) =>
        [.. Enumerable.Range(0, random.Next(1, 200)).Select(_ => visit(AnyTime(random)))];

    private static DateTime AnyTime(Random random) => Visit.Monday.AddSeconds(random.Next(Hours * 3600));

    private static Visit Slower(Visit visit, double ms) =>
        visit with
        {
            Ms = visit.Ms + ms,
            QueryMs = visit.QueryMs + ms,
        };

    private static string Endpoint(Visit visit) => $"{visit.Method} {visit.Path}";

    private static double Ms(Match time) =>
        double.Parse(time.Groups[1].Value, CultureInfo.InvariantCulture)
        * time.Groups[2].Value switch
        {
            "ms" => 1,
            "s" => 1000,
            "min" => 60_000,
            _ => 3_600_000,
        };

    private static LoginDiagnosis Diagnose(string form, Traffic traffic)
    {
        var recordings = new Recordings(new([]));
        var contents = recordings.Read(
            InputSource.FromText(form, traffic.As(form)),
            new(),
            TestContext.Current.CancellationToken
        );
        Assert.Null(contents.Summarise().Error);
        return Wording.Of(
            Judgement.Of(recordings.ToEvidence(), recordings.Messages, Thresholds.Default),
            Thresholds.Default,
            recordings.Users,
            gateMs: 1000
        );
    }

    [GeneratedRegex(@"([\d.,]*\d) (ms|s|min|h)\b")]
    private static partial Regex Time();
}
