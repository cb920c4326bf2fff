using TokenSigningBench.Diagnostics.Counting;
using TokenSigningBench.Diagnostics.Model;
using TokenSigningBench.Diagnostics.Privacy;

namespace TokenSigningBench.Diagnostics.Reading.DotNet;

/// <summary>
/// Counts a watched process's requests. Its stacks get their names only at the end, so until then every other route
/// that is posted to is also counted as a password's, and it stays one if a password was seen being checked in it.
/// </summary>
internal sealed class WatchedRequests(Steps steps)
{
    private const int MostCandidates = 200;

    private readonly Tally _known = new(EvidenceKind.Watch, steps);
    private readonly Tally _candidates = new(EvidenceKind.Watch, steps);
    private readonly HashSet<string> _routes = [];
    private readonly HashSet<string> _checkingPasswords = [];

    /// <param name="checksPassword">Is asked only at the end.</param>
    public void Add(Request request, Func<bool> checksPassword)
    {
        if (_known.Add(request) || request.Method != "POST")
            return;

        var endpoint = $"POST {Redaction.PostedPath(request.Path)}";
        if (_routes.Count == MostCandidates && !_routes.Contains(endpoint))
            return;

        IEnumerable<Span> Parts()
        {
            if (checksPassword())
                _checkingPasswords.Add(endpoint);
            return request.Parts();
        }

        _routes.Add(endpoint);
        _candidates.Add(request with { Step = new(endpoint, StepKind.Password, SuccessReply.Either), Parts = Parts });
    }

    public Evidence ToEvidence()
    {
        var (known, candidates) = (_known.ToEvidence(), _candidates.ToEvidence());
        bool IsFound(Batch batch) => _checkingPasswords.Contains(batch.Step.Endpoint);
        return known with
        {
            Batches = [.. known.Batches, .. candidates.Batches.Where(IsFound)],
            Examples = [.. known.Examples, .. candidates.Examples.Where(example => IsFound(example.Batch))],
            OtherRoutes = [.. known.OtherRoutes.Where(route => !_checkingPasswords.Contains(route.Endpoint))],
            OtherRequests = known.OtherRequests - (long)candidates.Batches.Total(IsFound),
        };
    }
}
