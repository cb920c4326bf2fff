using System.Runtime.InteropServices;
using TokenSigningBench.Diagnostics.Model;

namespace TokenSigningBench.Diagnostics.Counting;

/// <summary>
/// Keeps a few of each kind of request: by step, outcome, order of size and message. So rare failed and slow ones are
/// all kept, and each has the weight of those like it.
/// </summary>
internal sealed class Sample
{
    private const int KeptOfKind = 40;
    private const int MostKept = 8000;

    // Seeded, so that a file gives the same answer each time.
    private readonly Random _random = new(1);
    private readonly Dictionary<(Traits, int? Size, Message? Lead), Reservoir> _kinds = [];
    private int _kept;

    public IEnumerable<Example> Examples => _kinds.Values.SelectMany(kind => kind.Examples());

    public void Offer(Batch counted, Request request)
    {
        var lead = _kept < MostKept ? request.Messages.MaxBy(message => message.Telling) : null;
        var kind = CollectionsMarshal.GetValueRefOrAddDefault(
            _kinds,
            (Traits.Of(counted), Histogram.SizeOf(counted, 1), lead),
            out _
        ) ??= new();
        _kept += kind.Offer(new(counted, request), _random, mayGrow: _kept < MostKept) ? 1 : 0;
    }

    private sealed record Kept(Batch Counted, Request Request)
    {
        public Example ToExample(double weight) =>
            new(Counted with { Count = weight }, Spans.Fit(Request.Parts(), Counted.Ms ?? 0), Request.Messages);
    }

    /// <summary>
    /// A fair sample by Vitter's algorithm R, and beside it the slowest, which stands only for itself.
    /// </summary>
    private sealed class Reservoir
    {
        private readonly List<Kept> _others = [];
        private Kept? _slowest;
        private long _offered;
        private double _othersCount;

        /// <returns>Whether it has grown.</returns>
        public bool Offer(Kept next, Random random, bool mayGrow)
        {
            if (_slowest is null)
            {
                _slowest = next;
                return true;
            }
            if (next.Counted.Ms > _slowest.Counted.Ms)
                (next, _slowest) = (_slowest, next);

            _othersCount += next.Counted.Count;
            var slot = random.NextInt64(++_offered);
            var grows = _others.Count == 0 || (mayGrow && _others.Count < KeptOfKind);
            if (grows)
                _others.Add(next);
            else if (slot < _others.Count)
                _others[(int)slot] = next;
            return grows;
        }

        public IEnumerable<Example> Examples() =>
            _others
                .Select(kept => kept.ToExample(_othersCount / _others.Count))
                .Append(_slowest!.ToExample(_slowest.Counted.Count));
    }
}
