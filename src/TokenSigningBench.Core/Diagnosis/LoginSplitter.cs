using TokenSigningBench.Core.Costs;
using TokenSigningBench.Core.Live;
using TokenSigningBench.Core.Servers;
using TokenSigningBench.Core.Statistics;
using TokenSigningBench.Core.Text;
using TokenSigningBench.Core.Traces;

namespace TokenSigningBench.Core.Diagnosis;

/// <summary>Splits each request that was timed from outside into spans: what the server reported, what can be estimated, and the rest.</summary>
internal sealed class LoginSplitter
{
    // A step within the first factor of a hash's time on this machine is that hash. No server is slower by more than the second.
    private const double AlikeFactor = 1.5;
    private const double SlowestFactor = 3;
    private const double LookupMs = 20;

    private readonly Observations _seen;
    private readonly LoginModel _model;
    private readonly OperationCosts _local;
    private readonly double? _probedMs;
    private readonly double _sessionMs;
    private readonly double? _givenHashMs;
    private readonly double _passwordStepMs;

    public LoginSplitter(Observations seen, LoginModel model, OperationCosts local)
    {
        (_seen, _model, _local) = (seen, model, local);
        var requests = seen.Timed.SelectMany(login => login.Requests).ToList();
        var reported = requests.SelectMany(request => ReportedSpans.Of(request, ChecksPassword(request)));
        Measured = reported.Select(span => span.Kind).Where(ReportedSpans.IsWhole).ToHashSet();

        var (withCode, withIdToken) = (Probe(Step.SessionWithCode), Probe(Step.SessionWithIdToken));
        _probedMs = withCode is null || withIdToken is null ? null : Math.Max(0, withIdToken.MedianMs - withCode.MedianMs);
        _sessionMs = withCode is null ? 0 : Math.Max(0, withCode.MedianMs - (withCode.Requests * seen.RoundTripMs));

        _passwordStepMs = requests.Where(ChecksPassword).Select(request => request.Ms - seen.RoundTripMs).DefaultIfEmpty(0).Median();
        if (local.Hash is { } hash && !Measured.Contains(SpanKind.PasswordHash))
            _givenHashMs = hash.Native.Ms * (model.Server.Speed is null ? 1 : hash.ServerFactor ?? SpeedStudy.PlausibleFactor);
    }

    /// <summary>What the server measured itself, and reported.</summary>
    public IReadOnlySet<SpanKind> Measured { get; }

    /// <summary>How the signing and hashing figures came about, for the reader.</summary>
    public IEnumerable<string> Evidence => [SigningEvidence(), .. _model.ChecksPassword ? [HashEvidence()] : Array.Empty<string>()];

    private double SignatureMs => _probedMs ?? _local.Sign?.ServerMs ?? 0;

    public List<TracedRequest> Split(SeenLogin login)
    {
        var response = login.Requests.LastOrDefault(request => request.Step != Hop.Token);
        return [.. login.Requests.SelectMany(request => Split(request, issuesResponse: ReferenceEquals(request, response)))];
    }

    private static TracedRequest Traced(string endpoint, double ms, IEnumerable<Span> parts) =>
        new(endpoint, 0, ms, null, Spans.Fit(parts.Where(part => part.Ms > 0), ms)) { ChecksPassword = false, Signs = false };

    private IEnumerable<TracedRequest> Split(SeenRequest request, bool issuesResponse)
    {
        if (request.TimedOut)
            return [Traced(request.Endpoint, request.Ms, []) with { TimedOut = true }];

        var endpoint = request.Step == Hop.Token ? KeyOperations.Token : KeyOperations.Authorize;
        var operations = _model.Operations.FirstOrDefault(each =>
            each.Endpoint == endpoint && (request.Step == Hop.Token || issuesResponse)
        );
        var checksPassword = ChecksPassword(request);
        List<Span> parts =
        [
            new(SpanKind.Network, 0, Math.Min(request.Ms, _seen.RoundTripMs)),
            .. ReportedSpans.Of(request, checksPassword),
        ];

        // An estimate cannot exceed the time that is left to explain.
        double LeftMs() => Math.Max(0, request.Ms - parts.Sum(part => part.Ms));
        void Estimate(SpanKind kind, double ms) => parts.Add(new(kind, 0, Math.Min(ms, LeftMs())) { Basis = Basis.Estimated });
        var signingMs = (operations?.Signatures * SignatureMs) + (operations?.Decryptions * (_local.Decrypt?.ServerMs ?? 0)) ?? 0;
        if (!Measured.Contains(SpanKind.Signing))
            Estimate(SpanKind.Signing, signingMs);

        // Some servers answer the password with the response itself, so that request also holds an authorize. The probe of
        // that has signed the code, if this server signs its codes.
        var codeMs = _model.Server.Operations(Flows.Code, issuesRefreshToken: false)[0].Signatures * SignatureMs;
        var authorizeMs = checksPassword && issuesResponse ? Math.Clamp(_sessionMs - codeMs, 0, LeftMs()) : 0;
        var isRestUnknown = checksPassword;
        if (checksPassword && _givenHashMs is { } hashMs)
        {
            var stepMs = _passwordStepMs - authorizeMs;
            var (isHash, isMostlyOther) = (stepMs <= (AlikeFactor * hashMs) + LookupMs, stepMs > (SlowestFactor * hashMs) + LookupMs);
            isRestUnknown = !isHash && !isMostlyOther;
            if (!isRestUnknown)
                Estimate(SpanKind.PasswordHash, Math.Min(isHash ? request.Ms : hashMs, LeftMs() - authorizeMs));
        }

        var traced = Traced(request.Endpoint, request.Ms - authorizeMs, parts) with
        {
            ChecksPassword = isRestUnknown,
            Signs = operations?.Signatures > 0,
        };
        return authorizeMs > 0 ? [traced, Traced($"the authorize within {request.Endpoint}", authorizeMs, [])] : [traced];
    }

    private bool ChecksPassword(SeenRequest request) => request.Step == (_seen.Flow == Flows.Password ? Hop.Token : Hop.Password);

    private Step? Probe(string name) => _seen.Probes.FirstOrDefault(step => step.Name == name);

    private string SigningEvidence()
    {
        if (Measured.Contains(SpanKind.Signing))
            return "The server measured its signing, and reported it in Server-Timing.";

        var local = _local.Sign is { } sign
            ? $"{sign.What} takes {Format.Time(sign.ServerMs)} by a timing on this machine."
            : "The signing key could not be timed on this machine.";
        return _probedMs is { } ms
            ? $"With a session, an id_token adds {Format.Time(ms)} to authorize, which is taken as the cost of each signature. {local}"
            : $"Signing was not measured on the server, so a key that is loaded for each request and a remote signer are not ruled out. {local}";
    }

    private string HashEvidence() =>
        (Measured.Contains(SpanKind.PasswordHash), _givenHashMs) switch
        {
            (true, _) => "The server measured its password hash, and reported it in Server-Timing.",
            (_, { } ms) => $"The stored hash that you gave accounts for about {Format.Time(ms)}, by a timing on this machine.",
            _ => "No password hash was seen, so the password check is all that its request does, with any lookup or wait.",
        };
}
