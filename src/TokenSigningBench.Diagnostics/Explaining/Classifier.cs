using System.Text.RegularExpressions;
using TokenSigningBench.Common.Statistics;
using TokenSigningBench.Crypto.Signing;
using TokenSigningBench.Diagnostics.Counting;
using TokenSigningBench.Diagnostics.Model;

namespace TokenSigningBench.Diagnostics.Explaining;

/// <summary>Chooses the row of Data/causes.yaml for each span of some requests.</summary>
/// <param name="requests">Their statements together tell how far away the database is.</param>
internal sealed partial class Classifier(Evidence evidence, IEnumerable<Example> requests)
{
    // A write in a transaction takes three round trips.
    private const double MostTrips = 3.5;

    // No server signs this many times slower than this machine.
    private const double SlowestSigner = 4;

    private readonly double _roundTripMs = RoundTripMs(requests.SelectMany(request => request.Spans));

    /// <summary>Null for time that is nobody's fault.</summary>
    public CauseType? TypeOf(Span span, Example? request = null) =>
        CaseOf(span, request) is { } special ? CauseType.Of(special) : CauseType.Of(span.Kind, span.Party);

    private CauseCase? CaseOf(Span span, Example? request) =>
        span switch
        {
            { Kind: SpanKind.Query } => OfQuery(span),
            { Kind: SpanKind.Signing } => OfSigning(span),
            { Kind: SpanKind.Framework } when request is not null => OfRest(request),
            { Kind: SpanKind.OutgoingCall, Party: null, Target: null, Caller: not null } => CauseCase.OwnWait,
            { Kind: SpanKind.Logging } when span.Target?.StartsWith("Console", StringComparison.Ordinal) == true =>
                CauseCase.Console,
            _ => null,
        };

    private CauseCase? OfQuery(Span span)
    {
        var eachMs = span.Ms / span.Runs;
        // A statement that hangs waits for a lock first.
        if (span is { Target: null, IsUnfinished: true })
            return CauseCase.HungQuery;

        if (span.Target is null)
            return eachMs >= Criteria.SlowStatement ? CauseCase.UnseenQuery : null;
        if (span.Runs >= Criteria.Loop && eachMs < Criteria.SlowStatement)
            return CauseCase.QueryLoop;
        if (span.IsUnfinished)
            return CauseCase.BlockedQuery;
        if (eachMs <= MostTrips * _roundTripMs && span.Runs < Criteria.Loop)
            return CauseCase.FarDatabase;
        if (eachMs < Criteria.SlowStatement)
            return null;
        return Write().IsMatch(span.Target) ? CauseCase.BlockedQuery : CauseCase.SlowQuery;
    }

    // A smaller key is the fix only where the key's size explains the time.
    private CauseCase? OfSigning(Span span)
    {
        if (evidence.Key is not { } key)
            return null;
        var isLarge = key.Spec.Type == KeyTypes.Rsa && key.Spec.Bits > RecommendedKey.Spec.Bits;
        if (isLarge && span.Ms <= SlowestSigner * key.LoginMs)
            return CauseCase.LargeKey;
        return evidence.Sees.Contains(SpanKind.Signing) ? CauseCase.SlowSigner : CauseCase.SlowToken;
    }

    private CauseCase? OfRest(Example request)
    {
        var showsHash =
            evidence.Sees.Contains(SpanKind.PasswordHash)
            || request.Spans.Any(span => span.Kind == SpanKind.PasswordHash);
        return request.Batch.Step.Kind switch
        {
            _ when evidence.Sees.Contains(SpanKind.OwnCode) => CauseCase.Framework,
            StepKind.Metadata => CauseCase.Metadata,
            StepKind.Password when !showsHash => CauseCase.PasswordStep,
            StepKind.Token or StepKind.ServiceToken => CauseCase.SigningStep,
            _ => null,
        };
    }

    // The quickest statement's time is the way there and back, if that statement is known to be no work. Otherwise it
    // is 0.
    private static double RoundTripMs(IEnumerable<Span> spans)
    {
        var statements = spans
            .Where(span => span is { Kind: SpanKind.Query, Shape: not null, IsUnfinished: false })
            .GroupBy(
                span => span.Target ?? "",
                (target, runs) => (Target: target, Ms: runs.Select(run => run.Ms / run.Runs).Median())
            )
            .OrderBy(statement => statement.Ms)
            .ToList();
        if (statements is not [var quickest, var next, ..])
            return 0;

        var isFar = quickest.Ms >= Criteria.FarDatabase && next.Ms <= MostTrips * quickest.Ms;
        var isNoWork = statements.Exists(statement =>
            statement.Ms <= Criteria.Contrast * quickest.Ms && ByKey().IsMatch(statement.Target)
        );
        return isFar && isNoWork ? quickest.Ms : 0;
    }

    [GeneratedRegex("^(?:UPDATE|DELETE|INSERT|MERGE|REPLACE|LOCK) | FOR UPDATE$")]
    private static partial Regex Write();

    // One row by its primary key, or by a column that Identity, OpenIddict, IdentityServer or Keycloak indexes.
    [GeneratedRegex(
        @"^INSERT |^SELECT …$| WHERE (?:Id|Key|ClientId|client_id|Normalized\w+|username) = ",
        RegexOptions.IgnoreCase
    )]
    private static partial Regex ByKey();
}
