using TokenSigningBench.Audit.Costs;
using TokenSigningBench.Client;
using TokenSigningBench.Crypto.Servers;
using TokenSigningBench.Diagnostics.Counting;
using TokenSigningBench.Diagnostics.Model;
using TokenSigningBench.Diagnostics.Reading.DotNet;
using TokenSigningBench.Diagnostics.Reports;

namespace TokenSigningBench.Diagnostics.Reading.Url;

/// <summary>
/// Our own requests to a server, as evidence. Where the server was watched meanwhile, each has what was seen inside.
/// </summary>
internal sealed class UrlTrace(
    Observations seen,
    RequestCost cost,
    UnitCosts costs,
    WatchedProcess? watched,
    Recordings recordings
)
{
    private readonly RequestEstimator _estimator = new(seen, cost.Model, costs.On(cost.Model.Server));
    private readonly Tally _tally = new(EvidenceKind.Url, recordings.Steps);
    private readonly List<SeenRequest> _made = [.. seen.Logins.SelectMany(login => login.Requests)];

    // With no login of ours, a watch is of other people's, and is evidence of its own.
    private readonly WatchedProcess? _inside = seen.Logins.Count > 0 ? watched : null;

    public Evidence ToEvidence(bool isKeyKnown)
    {
        foreach (var document in seen.Documents)
            Add(document, StepKind.Metadata, atOnce: 1, endsInBrowser: false);
        List<Batch> logins = [.. seen.Logins.Select(Add)];

        var (counted, inside, key) = (_tally.ToEvidence(), _inside?.Evidence, Key());
        return counted with
        {
            Sources = inside?.Sources ?? ["this run"],
            OurLogins = logins,
            RoundTripMs = seen.RoundTripMs,
            OtherRequests = counted.OtherRequests + StrangersRequests(),
            LostEvents = inside?.LostEvents ?? 0,
            Sees = inside?.Sees ?? [],
            Caveats = [.. inside?.Caveats ?? [], .. seen.Caveats, .. Caveats()],
            Sightings = [.. inside?.Sightings ?? [], .. SlowConnecting(), .. KeyAlone(key, isKeyKnown)],
            Server =
                Flows.IsPlain(seen.Flow) || cost.Model.Server == ServerProfiles.Unknown
                    ? inside?.Server
                    : cost.Model.Server,
            Key = key,
            Pool = inside?.Pool,
        };
    }

    private Batch Add(SeenLogin login, int number)
    {
        var isIssued = login.Outcome == Outcome.Succeeded && !Flows.IsPlain(seen.Flow);
        var response = isIssued ? login.Requests.LastOrDefault(request => request.Step != Hop.Token) : null;
        List<Step> steps = [];
        foreach (var (at, request) in login.Requests.Index())
        {
            // A server gives its reason in one request, and may then redirect to the page where the login ends.
            var own = request.Outcome == Outcome.Succeeded ? [request] : login.Requests;
            steps.Add(Add(request, KindOf(request, at), login.AtOnce, ReferenceEquals(request, response), own));
        }

        return new(steps[^1], login.Outcome, login.Requests.Sum(request => request.Ms))
        {
            Warmth = number == 0 ? Warmth.First : Warmth.Warm,
            AtOnce = login.AtOnce,
            IsOurCrowd = login.AtOnce > 1,
        };
    }

    private Step Add(
        SeenRequest request,
        StepKind kind,
        int atOnce,
        bool endsInBrowser,
        params IReadOnlyList<SeenRequest> heardIn
    )
    {
        var step = new Step(recordings.Users.Mask(request.Endpoint), kind);
        var complaint = request.Complaint is { Length: > 0 } words
            ? recordings.Hear(Level.Error, null, words, null)
            : null;
        Message[] said = complaint is null ? [] : [complaint];
        recordings.Messages.Tie(said);
        _tally.Add(
            new("", "", null, request.Ms, request.Status)
            {
                Step = step,
                Outcome = request.Outcome,
                AtOnce = atOnce,
                Messages = [.. heardIn.SelectMany(each => Inside(each)?.Messages ?? []), .. said],
                Parts = () => _inside is null ? _estimator.Split(request, kind, endsInBrowser) : Fuse(request),
            }
        );
        return step;
    }

    private StepKind KindOf(SeenRequest request, int position)
    {
        // A request that got no reply is at the step of those like it that did.
        bool IsAlike(SeenRequest? other) => other is { Step: not "" } && other.Endpoint == request.Endpoint;
        var answered = IsAlike(request)
            ? request
            : seen.Logins.Select(login => login.Requests.ElementAtOrDefault(position)).FirstOrDefault(IsAlike);
        var known = request.Endpoint.Split(' ') is [var method, var path]
            ? recordings.Steps.Find(method, path)?.Kind
            : null;
        return answered?.Step switch
        {
            null => known ?? StepKind.Callback,
            Hop.Push => StepKind.Push,
            Hop.Authorize when known != StepKind.Form => StepKind.Authorize,
            Hop.Password => StepKind.Password,
            Hop.SecondFactor => StepKind.SecondFactor,
            Hop.Callback when known == StepKind.SecondFactorForm => StepKind.SecondFactorForm,
            Hop.Consent => StepKind.Action,
            Hop.Callback => StepKind.Callback,
            Hop.Token => seen.Flow == Flows.Password ? StepKind.Password : StepKind.Token,
            _ => StepKind.Form,
        };
    }

    private Request? Inside(SeenRequest request) =>
        request.Tag is { } tag ? _inside?.Ours.GetValueOrDefault(tag) : null;

    // A server that has no thread to spare leaves a request in its socket, where no event shows it.
    private List<Span> Fuse(SeenRequest request)
    {
        List<Span> inside = [.. Inside(request)?.Parts() ?? []];
        var outsideMs = Math.Max(0, request.Ms - inside.Sum(span => span.Ms));
        var rest =
            inside.Find(span => span.Kind == SpanKind.Starved && span.Ms > Criteria.Noticeable)
            ?? new(SpanKind.Outside, 0);
        var tripMs = Math.Min(outsideMs, seen.RoundTripMs);
        return [.. inside, new(SpanKind.RoundTrip, tripMs), rest with { Ms = outsideMs - tripMs }];
    }

    private long StrangersRequests() =>
        _inside is { Evidence: var all } ? all.OtherRequests + (long)all.Batches.Total() - _inside.Ours.Count : 0;

    private TracedKey? Key()
    {
        var ms = cost.Of(PartName.Signing).Concat(cost.Of(PartName.Decryption)).Sum(part => part.ServerMs);
        return costs.Signer is { Sign: { } sign } signer
            ? new(signer.Spec, ms, costs.RecommendedKeyMs / sign.Ms, costs.LibrariesDiffer)
            : null;
    }

    // A handshake takes up to two round trips, and a process's first one also loads its trusted roots.
    private IEnumerable<Sighting> SlowConnecting() =>
        from step in seen.Metadata
        where step.Name is TimedStep.Dns or TimedStep.Tls && step.MedianMs > Criteria.Stall + (2 * seen.RoundTripMs)
        let party = step.Name == TimedStep.Dns ? Party.Dns : Party.Tls
        select new Sighting(SightingKind.Connecting, new(SpanKind.Network, step.MedianMs) { Party = party });

    private Sighting[] KeyAlone(TracedKey? key, bool isKnown) =>
        key is not null && _made.Count == 0 && watched is null
            ?
            [
                new(
                    SightingKind.KeyAlone,
                    new(SpanKind.Signing, key.LoginMs) { Basis = isKnown ? Basis.Estimated : Basis.Suspected }
                ),
            ]
            : [];

    private IEnumerable<Caveat> Caveats()
    {
        if (
            _inside is not null
            && _made.Count(request => request.Outcome == Outcome.Succeeded && Inside(request) is null)
                is > 0
                    and var missed
        )
        {
            var unreached = new Caveat(CaveatKind.NotReached, _inside.Evidence.Sources[0], missed, _made.Count);
            yield return missed < _made.Count ? unreached : throw new MeasurementException(unreached.InWords());
        }

        if (seen.Timed.Count > 0 && _inside is null && !Flows.IsPlain(seen.Flow))
            yield return new(CaveatKind.SigningEstimated, cost.Model.Assumption);
        if (seen.Timed.Count > 0 && !seen.WaitsForCodes && seen.Logins.All(login => login.AtOnce == 1))
            yield return new(CaveatKind.InTurnOnly, Count: seen.Logins.Count);
    }
}
