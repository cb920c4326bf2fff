using TokenSigningBench.Audit.Inputs;
using TokenSigningBench.Client;
using TokenSigningBench.Crypto.Servers;
using TokenSigningBench.Diagnostics;
using TokenSigningBench.Diagnostics.Counting;
using TokenSigningBench.Diagnostics.Judging;
using TokenSigningBench.Diagnostics.Model;
using TokenSigningBench.Diagnostics.Privacy;
using TokenSigningBench.Diagnostics.Reports;
using TokenSigningBench.Tests.Audit.Rules;

namespace TokenSigningBench.Tests.Diagnostics.Stages;

/// <summary>The requests of logins with invented timings, as a watch of a process would give them.</summary>
internal sealed class InventedLogins
{
    public static readonly Span Orders = new(
        SpanKind.Query,
        400,
        "SELECT … FROM \"Orders\" WHERE …",
        "ProfileService.GetProfileDataAsync"
    )
    {
        Shape = "orders",
    };
    public static readonly Span Risk = new(SpanKind.OutgoingCall, 150, "risk.example/api/score", "Risk.ScoreAsync")
    {
        Blocks = true,
    };

    private readonly Tally _tally = new(EvidenceKind.Watch, new([])) { Sources = { "process 4121" } };
    private readonly List<Batch> _ours = [];
    private DateTimeOffset _now = new(2026, 3, 2, 8, 0, 0, TimeSpan.Zero);

    /// <summary>How many the next logins are made at once by us. Null for other people's.</summary>
    public int? AtOnce { get; set; }

    public IReadOnlyList<SpanKind> Sees { get; init; } = [.. Enum.GetValues<SpanKind>().Except([SpanKind.Throttled])];

    public List<Caveat> Caveats => _tally.Caveats;

    public static InventedLogins Of(int count, params Span[] extra) => new InventedLogins().And(count, extra);

    /// <summary>Logins of 80 ms, and the extra spans in their token requests.</summary>
    public InventedLogins And(int count, params Span[] extra) => And(count, token => token, extra);

    public InventedLogins And(int count, Func<Request, Request> change, params Span[] extra)
    {
        for (var login = 0; login < count; login++)
        {
            Request[] requests =
            [
                Next("GET /connect/authorize", 302, new Span(SpanKind.Framework, 2)),
                Next(
                    "POST /Account/Login",
                    302,
                    new(SpanKind.Query, 2) { Shape = "user" },
                    new(SpanKind.PasswordHash, 70)
                ),
                change(
                    Next("POST /connect/token", 200, [new(SpanKind.Signing, 2), new(SpanKind.Framework, 4), .. extra])
                ),
            ];
            Array.ForEach(requests, request => _tally.Add(request));
            if (AtOnce is { } atOnce)
            {
                _ours.Add(
                    new(new("a login", StepKind.Token), Outcome.Succeeded, requests.Sum(request => request.Ms))
                    {
                        AtOnce = atOnce,
                        IsOurCrowd = atOnce > 1,
                    }
                );
            }
        }

        return this;
    }

    /// <summary>Requests that are not followed by the rest of a login.</summary>
    public InventedLogins And(int count, string endpoint, int status, params Span[] spans)
    {
        for (var request = 0; request < count; request++)
            _tally.Add(Next(endpoint, status, spans));

        return this;
    }

    public InventedLogins At(int hour)
    {
        _now = new(_now.Date.AddHours(hour), TimeSpan.Zero);
        return this;
    }

    public DiagnosisResult ToResult() =>
        RuleTests.Diagnose(new(Setup.Of([])) { Watched = new(ToEvidence(), new Dictionary<RequestTag, Request>()) });

    private Evidence ToEvidence() =>
        _tally.ToEvidence() with
        {
            Sees = Sees,
            OurLogins = _ours,
            Server = OpenIddictProfile.Instance,
        };

    public LoginDiagnosis Diagnose(double? gateMs = null, UserNames? users = null) =>
        Wording.Of(Judgement.Of([ToEvidence()], new(), Thresholds.Default), Thresholds.Default, users ?? new(), gateMs);

    private Request Next(string endpoint, int status, params Span[] spans)
    {
        var (words, ms) = (endpoint.Split(' '), spans.Sum(span => span.Ms));
        var request = new Request(words[0], words[1], _now, ms, status) { Parts = () => spans, AtOnce = AtOnce };
        _now = _now.AddMilliseconds(ms + 100);
        return request;
    }
}
