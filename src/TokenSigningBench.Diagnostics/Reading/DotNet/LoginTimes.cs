namespace TokenSigningBench.Diagnostics.Reading.DotNet;

/// <summary>The slowest login of a stretch of time.</summary>
public readonly record struct LoginTime(DateTimeOffset At, double MaxMs);

/// <summary>Login times over a wait of any length, in few enough points for a chart.</summary>
internal sealed class LoginTimes
{
    private const int MostPoints = 300;

    private List<LoginTime> _points = [];
    private TimeSpan _stretch = TimeSpan.FromSeconds(1);

    public IReadOnlyList<LoginTime> Points => _points;

    public void Add(DateTimeOffset at, double ms)
    {
        if (_points is [.., var last] && at - last.At < _stretch)
            _points[^1] = last with { MaxMs = Math.Max(last.MaxMs, Math.Round(ms, 1)) };
        else
            _points.Add(new(at, Math.Round(ms, 1)));

        if (_points.Count <= MostPoints)
            return;

        (var finer, _points, _stretch) = (_points, [], 2 * _stretch);
        finer.ForEach(point => Add(point.At, point.MaxMs));
    }
}
