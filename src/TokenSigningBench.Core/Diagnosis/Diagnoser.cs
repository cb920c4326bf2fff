using TokenSigningBench.Core.Costs;
using TokenSigningBench.Core.Diagnosis.Causes;
using TokenSigningBench.Core.Diagnosis.Logins;
using TokenSigningBench.Core.Diagnosis.Rules;
using TokenSigningBench.Core.Diagnostics.Model;
using TokenSigningBench.Core.Diagnostics.Privacy;
using TokenSigningBench.Core.Diagnostics.Reading.DotNet;
using TokenSigningBench.Core.Diagnostics.Reading.Url;
using TokenSigningBench.Core.Inputs;
using TokenSigningBench.Core.Servers;
using TokenSigningBench.Core.Text;
using TokenSigningBench.Core.Timing;

namespace TokenSigningBench.Core.Diagnosis;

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

    public Thresholds Thresholds { get; init; } = new();
    public DateTimeOffset Now { get; init; } = DateTimeOffset.UtcNow;
}

/// <summary>The entry point of <c>tsb diagnose</c>.</summary>
public static class Diagnoser
{
    private static readonly IRule[] Rules = [.. Catalogue.Of<IRule>()];

    public static DiagnosisResult Diagnose(DiagnosisRequest request, ISampler sampler, CancellationToken cancellation) =>
        Diagnose(request, new SetupTimer(sampler, cancellation).Measure(request.Setup, withReload: request.ObservedMs is not null));

    /// <summary>A pure function of the request and of what its keys and hashes cost.</summary>
    public static DiagnosisResult Diagnose(DiagnosisRequest request, UnitCosts costs)
    {
        var (setup, seen) = (request.Setup, request.Seen);
        var isPlain = Flows.IsPlain(seen?.Flow);
        var model = LoginModel.Infer(
            request.Watched?.Trace.Server is { } running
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
        var url = seen is null ? null : UrlTrace.Of(seen, login, costs, request.Watched, isKeyKnown: keyInUse?.IsKnown == true);

        // Beside logins of our own, a watch is for them alone.
        var watch = seen?.Logins.Count > 0 ? null : request.Watched?.Trace;
        Trace?[] traces = [url, watch, .. setup.Recorded.Select(recorded => recorded.Trace)];
        var users = UserNames.Join(setup.Recorded.Select(recorded => recorded.Users), request.User ?? seen?.User);
        var evidence = traces.OfType<Trace>().Select(trace => trace.Without(users)).ToList();
        IEnumerable<Finding> Judge(UnitCosts judged) =>
            Rules.SelectMany(rule => rule.Judge(new(setup, judged, model, request.BudgetMs, request.Now)));
        return new(
            setup.Inputs,
            [.. costs.Keys.Select(key => KeyEntry.Of(key, ReferenceEquals(key, signer)))],
            [.. costs.Hashes.Where(hash => hash.Count > 0).Select(hash => new HashEntry(hash))],
            setup.Realms,
            login,
            request.ObservedMs is { } ms ? ObservedSplit.Of(ms, login, costs) : null,
            InOrder(keyInUse?.Findings(Judge) ?? Judge(costs))
        )
        {
            Made = Provenance.Of(request.Subjects, request.Now),
            Seen = seen,
            Waited = request.Watched?.Waited,
            Answer = evidence.Count > 0 ? Attributor.Diagnose(evidence, request.Thresholds, request.GateMs) : null,
            KeyInUse = keyInUse?.InWords,
            IsSignerAssumed = keyInUse?.IsKnown == false,
        };
    }

    /// <summary>Whether a trace shows why its logins are slow, or at least in which request.</summary>
    public static bool Explains(Trace trace, Thresholds thresholds) => Attributor.Diagnose([trace], thresholds).Causes.Count > 0;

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
