using TokenSigningBench.Core.Costs;
using TokenSigningBench.Core.Diagnostics.Model;
using TokenSigningBench.Core.Diagnostics.Reading.DotNet;
using TokenSigningBench.Core.Live;
using TokenSigningBench.Core.Servers;
using TokenSigningBench.Core.Text;

namespace TokenSigningBench.Core.Diagnostics.Reading.Url;

/// <summary>Our own requests to a server, as a trace. Where the server was watched meanwhile, each has the parts that were seen inside.</summary>
internal static class UrlTrace
{
    private const double SlowSetUpMs = 400;
    private const string LogIn = "To time one, add --client-id ID --redirect-uri URI --user NAME.";
    private const string Attach = "If it is a .NET server, run this again on its machine with --pid ID, which shows where the time goes.";

    public static Trace Of(Observations seen, RequestCost login, UnitCosts costs, WatchedProcess? watched, bool isKeyKnown)
    {
        var estimator = new RequestEstimator(seen, login.Model, costs.On(login.Model.Server));
        var inside = seen.Logins.Count > 0 ? watched : null;
        IReadOnlyList<Span>? Inside(SeenRequest request) => request.Tag is { } tag ? inside?.Ours.GetValueOrDefault(tag) : null;

        IEnumerable<TracedRequest> Split(SeenRequest request, LoginStep step, bool endsInBrowser)
        {
            var traced = new TracedRequest(request.Endpoint, step, request.Outcome, request.Status, [])
            {
                Signs = request.Step == Hop.Token,
            };
            return inside is null
                ? estimator.Split(traced, request.Ms, endsInBrowser)
                : [traced with { Spans = Fuse(request, Inside(request) ?? [], seen.RoundTripMs) }];
        }

        var logins = seen.Logins.Select(
            (each, index) =>
            {
                var response =
                    each.Outcome == Outcome.Succeeded && !Flows.IsPlain(seen.Flow)
                        ? each.Requests.LastOrDefault(request => request.Step != Hop.Token)
                        : null;
                var requests = each.Requests.SelectMany(request =>
                    Split(request, StepOf(request, seen), ReferenceEquals(request, response))
                );
                return new TracedLogin([.. requests])
                {
                    IsOurs = true,
                    AtOnce = each.AtOnce,
                    Warmth = index == 0 ? Warmth.AfterIdle : Warmth.Warm,
                };
            }
        );
        var documents = seen
            .Documents.GroupBy(request => request.Endpoint)
            .SelectMany(requests =>
                requests.Select(
                    (request, index) =>
                        new TracedLogin([.. Split(request, LoginStep.Metadata, endsInBrowser: false)])
                        {
                            IsOurs = true,
                            Warmth = index == 0 ? Warmth.AfterIdle : Warmth.Warm,
                        }
                )
            );

        var made = seen.Logins.SelectMany(each => each.Requests).ToList();
        var missed = inside is null ? 0 : made.Count(request => request.Outcome == Outcome.Succeeded && Inside(request) is null);
        var unreached =
            $"{Format.Whole(missed)} of our {Format.Count(made.Count, "request")} did not reach {inside?.Trace.Coverage.Source}. Name the process that serves this URL, "
            + "and if there are several nodes, that node's own address. A proxy must pass on the traceparent header.";
        if (missed == made.Count && missed > 0)
            throw new MeasurementException(unreached);

        var count = made.Count + seen.Documents.Count;
        var coverage = (inside?.Trace.Coverage ?? new("this run")).WithDoubt(missed > 0, unreached);
        var key = KeyOf(login, costs);
        return new(
            EvidenceKind.Url,
            [.. logins, .. documents],
            coverage with
            {
                Requests = count,
                KeptRequests = count,
                OtherRequests = coverage.OtherRequests + coverage.Requests - (inside?.Ours.Count ?? 0),
                Notes = [.. coverage.Notes, .. Notes(seen, inside is null && !Flows.IsPlain(seen.Flow) ? login.Model : null)],
            }
        )
        {
            Server = Flows.IsPlain(seen.Flow) ? inside?.Trace.Server : login.Model.Server,
            Key = key,
            Pool = inside?.Trace.Pool,
            Clues =
            [
                .. SlowConnecting(seen),
                .. key is not null && made.Count == 0 && watched is null ? [FromKeyAlone(key, isKeyKnown)] : Array.Empty<Clue>(),
            ],
            NextStep = made.Count == 0 ? LogIn : inside?.Trace.NextStep ?? login.Model.Server.TracingAdvice ?? Attach,
        };
    }

    private static LoginStep StepOf(SeenRequest request, Observations seen) =>
        request.Step switch
        {
            Hop.Token => seen.Flow == Flows.Password ? LoginStep.Password : LoginStep.Token,
            Hop.Page => LoginStep.Page,
            Hop.Password => LoginStep.Password,
            Hop.Callback or Hop.Consent or "" => LoginStep.Callback,
            _ => LoginStep.Authorize,
        };

    // A server that has no thread to spare leaves a request in its socket, where no event shows it.
    private static List<Span> Fuse(SeenRequest request, IReadOnlyList<Span> inside, double roundTripMs)
    {
        var outsideMs = Math.Max(0, request.Ms - inside.Sum(span => span.Ms));
        var starved = inside.FirstOrDefault(span => span is { Kind: SpanKind.Starved, Ms: > 50 });
        var rest = starved ?? new(SpanKind.Outside, double.MaxValue, 0);
        var tripMs = Math.Min(outsideMs, roundTripMs);
        return Spans.Fit([.. inside, new(SpanKind.RoundTrip, 0, tripMs), rest with { Ms = outsideMs - tripMs }], request.Ms);
    }

    private static TracedKey? KeyOf(RequestCost login, UnitCosts costs)
    {
        var ms = login.Of(PartName.Signing).Concat(login.Of(PartName.Decryption)).Sum(part => part.ServerMs);
        return costs.Signer is { Sign: { } sign } signer
            ? new(signer.Spec, ms, costs.RecommendedKeyMs / sign.Ms) { IsOtherLibrary = costs.LibrariesDiffer }
            : null;
    }

    // A handshake takes up to two round trips, and a process's first one also loads its trusted roots.
    private static IEnumerable<Clue> SlowConnecting(Observations seen) =>
        from step in seen.Metadata
        where step.Name is Step.Dns or Step.Tls && step.MedianMs > SlowSetUpMs + (2 * seen.RoundTripMs)
        let detail = step.Name == Step.Dns ? Details.Dns : Details.Tls
        select new Clue(
            new(SpanKind.Network, 0, step.MedianMs) { Detail = detail },
            $"From here, each new connection to the server spends {Format.Time(step.MedianMs)} in {detail}"
        );

    private static Clue FromKeyAlone(TracedKey key, bool isKnown) =>
        new(
            new(SpanKind.Signing, 0, key.LoginMs) { Basis = isKnown ? Basis.Estimated : Basis.Suspected },
            $"No login was timed. With {key.Spec}, one would spend about {Format.Time(key.LoginMs)} on signing, by a timing on this machine"
        );

    private static IEnumerable<string> Notes(Observations seen, LoginModel? assumed)
    {
        if (seen.Timed.Count > 0 && assumed is not null)
            yield return $"Signing was not measured on the server, and is estimated. {assumed.Assumption}";
        if (seen.Timed.Count > 0 && seen.Logins.All(login => login.AtOnce == 1))
            yield return $"We made {Format.Count(seen.Logins.Count, "login")} in turn. Raise --samples to catch a rarer fault, or add --concurrency 24 to see what appears only under load.";
    }
}
