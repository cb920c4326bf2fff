using TokenSigningBench.Diagnostics.Model;

namespace TokenSigningBench.Diagnostics.Reading.Logs;

/// <summary>The few longest of any number of gaps, longest first.</summary>
internal sealed class LongestGaps
{
    private const int Kept = 3;

    private readonly List<Gap> _gaps = [];

    public IReadOnlyList<Gap> Gaps => _gaps;

    public bool WouldKeep(double ms) => ms > 0 && (_gaps.Count < Kept || ms > _gaps[^1].Ms);

    public void Offer(Gap gap)
    {
        if (!WouldKeep(gap.Ms))
            return;

        _gaps.Insert(_gaps.Count(longer => longer.Ms >= gap.Ms), gap);
        if (_gaps.Count > Kept)
            _gaps.RemoveAt(Kept);
    }
}
