using System.Runtime.InteropServices;
using TokenSigningBench.Client;
using TokenSigningBench.Diagnostics.Model;

namespace TokenSigningBench.Diagnostics.Counting;

/// <summary>Adds requests up into batches, in flat memory.</summary>
internal sealed class Histogram
{
    // This makes the times in a batch differ by 2% at most.
    private const int StepsPerDoubling = 32;

    // Past this, a new kind of batch takes in a whole doubling and a whole day.
    private const int MostBatches = 100_000;

    private readonly Dictionary<(Traits, int? Hour, int? Size), Batch> _batches = [];

    public IEnumerable<Batch> Batches => _batches.Values;

    public void Add(Batch request)
    {
        var key =
            _batches.Count < MostBatches
                ? (Traits.Of(request), request.Hour, SizeOf(request, StepsPerDoubling))
                : (Traits.Of(request), -1, SizeOf(request, 1));
        ref var batch = ref CollectionsMarshal.GetValueRefOrAddDefault(_batches, key, out _);
        batch = batch?.Plus(request) ?? request;
    }

    public static int? SizeOf(Batch request, int stepsPerDoubling) =>
        request.Ms is { } ms ? (int)(stepsPerDoubling * Math.Log2(1 + ms)) : null;
}

/// <summary>What requests must share to be counted or sampled together.</summary>
internal readonly record struct Traits(
    Step Step,
    Outcome Outcome,
    int? Status,
    Warmth Warmth,
    bool IsCrowded,
    bool IsOurCrowd
)
{
    public static Traits Of(Batch request) =>
        new(request.Step, request.Outcome, request.Status, request.Warmth, request.IsCrowded, request.IsOurCrowd);
}
