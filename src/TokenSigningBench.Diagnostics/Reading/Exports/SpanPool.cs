using TokenSigningBench.Common.Text;
using TokenSigningBench.Crypto.Servers;
using TokenSigningBench.Diagnostics.Counting;
using TokenSigningBench.Diagnostics.Model;

namespace TokenSigningBench.Diagnostics.Reading.Exports;

/// <summary>
/// Holds the spans of any number of files until their traces are whole, and then counts their requests.
/// </summary>
/// <param name="window">How many to hold. Null for all.</param>
internal sealed class SpanPool(Recordings recordings, int? window)
{
    // Twice what one query of Application Insights can give.
    private const int MostHeld = 1_000_000;

    private readonly List<ExportedSpan> _held = [];

    // The same long statement is in most requests, so it is held once.
    private readonly HashSet<string> _subjects = [];
    private double _quickestArgon2Ms = double.PositiveInfinity;
    private bool _isKeycloak;
    private bool _showsHashes;

    public Tally Tally { get; } = new(EvidenceKind.Spans, recordings.Steps);

    public void Add(ExportedSpan span)
    {
        if (_held.Count == MostHeld)
        {
            throw new InputException(
                $"There are over {Format.Whole(MostHeld)} rows in all, which is the limit. Export a shorter time."
            );
        }

        if (span.Subject is { } subject && !_subjects.Add(subject) && _subjects.TryGetValue(subject, out var held))
            span = span with { Subject = held };

        _held.Add(span);
        recordings.Users.Add(span.User);
        _isKeycloak |= span.IsKeycloak;
        _showsHashes |= span.Kind == SpanKind.PasswordHash;
        if (span.IsArgon2 && span.Ms < _quickestArgon2Ms)
            _quickestArgon2Ms = span.Ms.Value;
        if (_held.Count == window)
            Release(_held.Count / 2);
    }

    public Evidence ToEvidence()
    {
        Release(_held.Count);

        // Some spans of a driver or of HttpClient do not prove that every query or call has one.
        return Tally.ToEvidence() with
        {
            Sees = _showsHashes ? [SpanKind.PasswordHash] : [],
            Server = _isKeycloak || _showsHashes ? KeycloakProfile.Instance : null,
        };
    }

    // A lambda would share its closure with the locals of Release, and each sampled request would hold on to those.
    private double QuickestArgon2Ms() => _quickestArgon2Ms;

    // Takes the traces that the oldest spans belong to.
    private void Release(int oldest)
    {
        var ids = _held.Take(oldest).Select(span => span.TraceId).ToHashSet();
        var trees = _held
            .Where(span => ids.Contains(span.TraceId))
            .GroupBy(span => span.TraceId)
            .Select(spans => new SpanTree(spans, QuickestArgon2Ms));
        foreach (var request in trees.SelectMany(tree => tree.Requests(recordings)).OrderBy(request => request.Start))
            Tally.Add(request);

        _held.RemoveAll(span => ids.Contains(span.TraceId));
        _subjects.Clear();
    }
}
