using TokenSigningBench.Audit.Costs;
using TokenSigningBench.Audit.Inputs;
using TokenSigningBench.Audit.Rules;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Crypto.Servers;
using TokenSigningBench.Crypto.Timing;
using TokenSigningBench.Diagnostics.Counting;
using TokenSigningBench.Diagnostics.Explaining;
using TokenSigningBench.Diagnostics.Judging;
using TokenSigningBench.Diagnostics.Model;
using TokenSigningBench.Diagnostics.Reading;
using TokenSigningBench.Diagnostics.Reading.DotNet;
using TokenSigningBench.Diagnostics.Reading.Url;
using TokenSigningBench.Diagnostics.Reports;

namespace TokenSigningBench.Diagnostics;

/// <summary>All that the user gave, and all that was seen of a live server.</summary>
public sealed record DiagnosisRequest(Setup Setup)
{
    /// <summary>The URL, the process and the files, as a report names them.</summary>
    public IReadOnlyList<string> Subjects { get; init; } = [];

    /// <summary>A user whose name must not be printed.</summary>
    public string? User { get; init; }

    public ServerProfile? Server { get; init; }
    public string? Flow { get; init; }

    /// <summary>The longest that a password check should take.</summary>
    public double BudgetMs { get; init; } = 1000;

    /// <summary>The user's own figure for one login.</summary>
    public double? ObservedMs { get; init; }
    public Observations? Seen { get; init; }

    /// <summary>What was seen inside the server.</summary>
    public WatchedProcess? Watched { get; init; }

    /// <summary>The time that logins must not exceed, for <c>--fail-on</c>.</summary>
    public double? GateMs { get; init; }

    public Thresholds Thresholds { get; init; } = Thresholds.Default;

    /// <summary>What the files held, and all that a server was heard to say.</summary>
    public Recordings Recordings { get; init; } = new(new([]));
    public DateTimeOffset Now { get; init; } = DateTimeOffset.UtcNow;
}

/// <summary>The entry point of <c>tsb diagnose</c>.</summary>
public static class Diagnoser
{
    private static readonly IRule[] Rules = [.. Catalogue.Of<IRule>()];

    public static DiagnosisResult Diagnose(
        DiagnosisRequest request,
        ISampler sampler,
        CancellationToken cancellation
    ) =>
        Diagnose(
            request,
            new SetupTimer(sampler, cancellation).Measure(request.Setup, withReload: request.ObservedMs is not null)
        );

    /// <summary>A pure function of the request and of what its keys and hashes cost.</summary>
    public static DiagnosisResult Diagnose(DiagnosisRequest request, UnitCosts costs)
    {
        var (setup, seen) = (request.Setup, request.Seen);
        var isPlain = Flows.IsPlain(seen?.Flow);
        var model = LoginModel.Infer(
            request.Watched?.Evidence.Server is { } running
                ? setup with
                {
                    Clues = [new(running, "its code was seen to run"), .. setup.Clues],
                }
                : setup,
            request.Server,
            request.Flow,
            isPlain ? null : seen?.Flow,
            seen?.IssuesRefreshToken ?? false,
            seen?.IssuesIdToken ?? false
        );
        var keyInUse = seen is null || isPlain ? null : new KeyInUse(costs);
        costs = (keyInUse?.Costs ?? costs) with { ServerLibrary = request.Watched?.Library };
        var login = RequestCost.Of(model, costs.On(model.Server));
        var signer = keyInUse?.HasOneAnswer == false ? null : costs.Signer;
        if ((request.User ?? seen?.User) is { } user)
            request.Recordings.Users.AddOurs(user);
        var url = seen is null
            ? null
            : new UrlTrace(seen, login, costs, request.Watched, request.Recordings).ToEvidence(
                keyInUse?.IsKnown == true
            );
        var answer = Answer(request, url);
        IEnumerable<Finding> Judge(UnitCosts judged) =>
            Rules.SelectMany(rule => rule.Judge(new(setup, judged, model, request.BudgetMs, request.Now)));
        return new(
            setup.Inputs,
            [.. costs.Keys.Select(key => KeyEntry.Of(key, ReferenceEquals(key, signer)))],
            [.. costs.Hashes.Where(hash => hash.Count > 0).Select(hash => new HashEntry(hash))],
            setup.Realms,
            login,
            request.ObservedMs is { } ms ? ObservedSplit.Of(ms, login, costs) : null,
            InOrder([.. keyInUse?.Findings(Judge) ?? Judge(costs), .. answer?.Findings ?? []])
        )
        {
            Made = Provenance.Of(request.Subjects, request.Now),
            Seen = seen,
            Waited = request.Watched?.Waited is { } waited ? waited with { Summary = WaitWords.Of(waited) } : null,
            Answer = answer,
            KeyInUse = keyInUse?.InWords,
            IsSignerAssumed = keyInUse?.IsKnown == false,
        };
    }

    /// <summary>Whether a watch shows why its logins are slow or fail, or at least in which request.</summary>
    public static bool Explains(Evidence evidence, MessageTally messages, Thresholds thresholds) =>
        new Explainer(Judgement.Of([evidence], messages, thresholds), thresholds).Causes.Any(cause =>
            cause is not { Symptom: null, Span: null }
        );

    // Null for keys and hashes alone.
    private static LoginDiagnosis? Answer(DiagnosisRequest request, Evidence? url)
    {
        // Beside logins of our own, a watch is for them alone.
        var watch = request.Seen?.Logins.Count > 0 ? null : request.Watched?.Evidence;
        List<Evidence> evidence = [.. new[] { url, watch }.OfType<Evidence>(), .. request.Recordings.ToEvidence()];
        if (evidence.Count == 0)
            return null;

        var unread = request
            .Setup.Inputs.Where(input => input.Holds is null)
            .Select(input => new Caveat(CaveatKind.UnreadInput, input.Name));
        var judgement = Judgement.Of(evidence, request.Recordings.Messages, request.Thresholds, [.. unread]);
        return Wording.Of(judgement, request.Thresholds, request.Recordings.Users, request.GateMs, request.Server);
    }

    // Those that save most come first, then the gravest.
    private static List<Finding> InOrder(IEnumerable<Finding> findings) =>
        [
            .. findings
                .Distinct()
                .OrderByDescending(finding => finding.SavesMs)
                .ThenByDescending(finding => finding.Severity)
                .ThenBy(finding => finding.Id, StringComparer.Ordinal),
        ];
}
