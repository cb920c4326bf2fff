using TokenSigningBench.Audit.Costs;
using TokenSigningBench.Client;
using TokenSigningBench.Crypto.Servers;
using TokenSigningBench.Diagnostics.Model;

namespace TokenSigningBench.Diagnostics.Reading.Url;

/// <summary>
/// Estimates what a request that was timed only from outside spent on signing and on the password hash.
/// </summary>
internal sealed class RequestEstimator
{
    // A step within the first factor of a hash's time on this machine is that hash. No server is slower by more than
    // the second.
    private const double AlikeFactor = 1.5;
    private const double SlowestFactor = 3;
    private const double LookupMs = 20;

    private readonly LoginModel _model;
    private readonly double _roundTripMs;
    private readonly double _signatureMs;
    private readonly double _decryptionMs;
    private readonly double _sessionMs;
    private readonly double _hashMs;

    public RequestEstimator(Observations seen, LoginModel model, OperationCosts local)
    {
        (_model, _roundTripMs, _decryptionMs) = (model, seen.RoundTripMs, local.Decrypt?.ServerMs ?? 0);
        TimedStep? Probe(string name) => seen.Probes.FirstOrDefault(step => step.Name == name);

        // With a session, what an id_token adds to authorize is the cost of a signature.
        var (withCode, withIdToken) = (Probe(TimedStep.SessionWithCode), Probe(TimedStep.SessionWithIdToken));
        _signatureMs = Math.Max(0, withIdToken?.MedianMs - withCode?.MedianMs ?? local.Sign?.ServerMs ?? 0);

        // The probe has signed the code, if this server signs its codes.
        var codeMs = model.Server.Operations(Flows.Code, issuesRefreshToken: false)[0].Signatures * _signatureMs;
        _sessionMs = Math.Max(0, withCode?.MedianMs - (withCode?.Requests * _roundTripMs) - codeMs ?? 0);

        var passwordStep = seen.Flow == Flows.Password ? Hop.Token : Hop.Password;
        var stepMs = seen.Steps.FirstOrDefault(step => step.Name == passwordStep)?.MedianMs - _roundTripMs ?? 0;
        var givenMs = local.Hash?.ServerMs ?? 0;

        // Between the two factors, the stored hash that was given does not tell.
        _hashMs = givenMs switch
        {
            > 0 when stepMs <= (AlikeFactor * givenMs) + LookupMs => stepMs,
            _ when stepMs > (SlowestFactor * givenMs) + LookupMs => givenMs,
            _ => 0,
        };
    }

    /// <param name="endsInBrowser">
    /// It is the last before the token request, so it issues the authorization response.
    /// </param>
    public List<Span> Split(SeenRequest request, StepKind kind, bool endsInBrowser)
    {
        List<Span> parts = [new(SpanKind.RoundTrip, Math.Min(request.Ms, _roundTripMs))];
        void Estimate(SpanKind part, double mostMs) =>
            parts.Add(
                new(part, Math.Clamp(request.Ms - parts.Sum(each => each.Ms), 0, mostMs)) { Basis = Basis.Estimated }
            );

        if (request.Outcome != Outcome.Succeeded)
            return parts;

        var isToken = request.Step == Hop.Token;
        var endpoint = isToken ? KeyOperations.Token : KeyOperations.Authorize;
        if (
            _model.Operations.FirstOrDefault(each => (isToken || endsInBrowser) && each.Endpoint == endpoint) is
            { } operations
        )
        {
            Estimate(
                SpanKind.Signing,
                (operations.Signatures * _signatureMs) + (operations.Decryptions * _decryptionMs)
            );
        }

        // Some servers answer the password with the response itself, so that request also holds an authorize.
        if (kind == StepKind.Password && endsInBrowser)
            Estimate(SpanKind.Authorizing, _sessionMs);
        if (kind == StepKind.Password)
            Estimate(SpanKind.PasswordHash, Math.Max(0, _hashMs));
        return parts.FindAll(part => part.Ms > 0);
    }
}
