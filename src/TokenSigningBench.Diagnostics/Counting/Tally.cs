using TokenSigningBench.Client;
using TokenSigningBench.Diagnostics.Model;

namespace TokenSigningBench.Diagnostics.Counting;

/// <summary>The second stage. It takes any number of requests, in flat memory, and drops none from a count.</summary>
internal sealed class Tally(EvidenceKind kind, Steps steps)
{
    private readonly Histogram _histogram = new();
    private readonly Sample _sample = new();
    private readonly Surroundings _surroundings = new();
    private readonly Redirects _redirects = new();
    private readonly OtherRoutes _otherRoutes = new();
    private long _otherRequests;
    private double _latestEndMs;

    public HashSet<string> Sources { get; } = [];

    public List<Caveat> Caveats { get; } = [];

    /// <summary>Those of which a reader could make out too little.</summary>
    public long LostRequests { get; set; }

    public void ServerStarted() => _surroundings.ServerStarted();

    /// <returns>Whether it has to do with logging in.</returns>
    public bool Add(Request request)
    {
        var path = request.Path.AsSpan().IndexOfAny('?', '#', ';') is >= 0 and var end
            ? request.Path[..end]
            : request.Path;
        if ((request.Step ?? steps.Find(request.Method, path)) is { } step)
        {
            Add(request, Outcomes.ByGrant(step, request.Grant));
            return true;
        }

        _otherRequests += request.Weight;
        _redirects.SeeOther(request);
        if (request.Method == "POST")
            _otherRoutes.Add(request, path);
        return false;
    }

    public Evidence ToEvidence()
    {
        // Scanners try every server's paths, so a route that was never found is not this server's, unless it sent our
        // own login there.
        var isFound = _histogram
            .Batches.Where(batch => batch.Status is not (404 or 405) || kind == EvidenceKind.Url)
            .Select(batch => batch.Step)
            .ToHashSet();
        var isStep = _histogram.Batches.ToLookup(batch => isFound.Contains(batch.Step));

        // Where a right password is answered with a redirect, the form that comes back is a refusal.
        var redirecting = isStep[true]
            .Where(batch => batch.Status is >= 300 and < 400)
            .Select(batch => batch.Step)
            .ToHashSet();
        Batch Settle(Batch batch) =>
            batch is { Status: 200, HasSucceeded: true, Step.Success: SuccessReply.Either }
            && redirecting.Contains(batch.Step)
                ? batch with
                {
                    Outcome = Outcome.Refused,
                }
                : batch;

        return new(kind, [.. Sources])
        {
            Batches = [.. isStep[true].Select(Settle)],
            Examples =
            [
                .. _sample
                    .Examples.Where(example => isFound.Contains(example.Batch.Step))
                    .Select(example => example with { Batch = Settle(example.Batch) }),
            ],
            RedirectWaits = [.. _redirects.Waits.Batches],
            Rounds = [.. _redirects.Rounds.Batches],
            OtherRoutes = [.. _otherRoutes.All],
            OtherRequests = _otherRequests + (long)isStep[false].Total(),
            LostRequests = LostRequests,
            Caveats = Caveats,
        };
    }

    private void Add(Request request, Step step)
    {
        if (request.Messages.Count > 0)
        {
            request = request with
            {
                Messages = [.. request.Messages.Where(message => (message.Known?.At ?? step.Kind) == step.Kind)],
            };
        }

        // With no clock, the order is all that is known.
        var startMs = (request.Start - DateTimeOffset.UnixEpoch)?.TotalMilliseconds ?? _latestEndMs;
        _latestEndMs = startMs + (request.Ms ?? 0);
        var start = request.HasTimeOfDay ? request.Start : null;
        var counted = new Batch(step, Outcomes.Of(step, request), request.Ms)
        {
            Count = request.Weight,
            Status = request.Status,
            First = start,
            Last = start,
            Warmth = _surroundings.WarmthOf(step, startMs, _latestEndMs),
            AtOnce = request.AtOnce ?? request.UnderWay ?? _surroundings.AtOnce(startMs, _latestEndMs),
            IsOurCrowd = request.AtOnce > 1,
        };
        _histogram.Add(counted);
        _sample.Offer(counted, request);
        if (request.Start is not null)
            _redirects.See(counted, startMs, _latestEndMs);
    }
}
