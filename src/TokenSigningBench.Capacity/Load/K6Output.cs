using System.Globalization;
using System.Text.Json;
using TokenSigningBench.Benchmarks.Runs;
using TokenSigningBench.Common.Text;

namespace TokenSigningBench.Capacity.Load;

/// <summary>Cores, and not CPU time, so that a reading which is a little late changes nothing.</summary>
internal sealed record CoresInUse(double? Server, double K6);

/// <summary>Reads what the script <c>tools/k6/oidc.js</c> prints: its log as it runs, then its summary.</summary>
internal sealed class K6Output(LoadPlan plan, Action<string> progress)
{
    private readonly TaskCompletionSource<DateTimeOffset> _windowStart = new(
        TaskCreationOptions.RunContinuationsAsynchronously
    );
    private readonly HashSet<int> _unanswered = [];
    private readonly SortedSet<int> _refused = [];
    private string? _firstError;

    /// <summary>When the warm-up ends. The script announces it beforehand.</summary>
    public Task<DateTimeOffset> WindowStart => _windowStart.Task;

    public string LastLine { get; private set; } = "";

    /// <summary>Null if no password was refused.</summary>
    public LoadRefusedException? Refusal =>
        _refused.Count == 0 ? null : new([.. _refused], [.. _unanswered.Except(_refused)]);

    public void ReadLog(string line)
    {
        var words = line.Split(' ', 3);
        if (words is ["TSB", "window", var unixMs])
        {
            _windowStart.TrySetResult(
                DateTimeOffset.UnixEpoch.AddMilliseconds(double.Parse(unixMs, CultureInfo.InvariantCulture))
            );
        }
        else if (words is ["TSB", "trying", var tried])
        {
            _unanswered.Add(int.Parse(tried, CultureInfo.InvariantCulture));
        }
        else if (words is ["TSB", "accepted", var accepted])
        {
            _unanswered.Remove(int.Parse(accepted, CultureInfo.InvariantCulture));
        }
        else if (words is ["TSB", "refused", var refused])
        {
            _refused.Add(int.Parse(refused, CultureInfo.InvariantCulture));
        }
        else if (words is ["TSB", "preparing", var count])
        {
            progress($"Getting the tokens that the load will use: {count}");
        }
        else if (words is ["TSB", "error", var message])
        {
            _firstError ??= plan.Login.Quote(message);
        }
        else if (line.Length > 0 && !line.StartsWith('\t'))
        {
            LastLine = line;
        }
    }

    public Measurement Summarise(JsonElement metrics, CoresInUse cores)
    {
        double Value(string metric, string statistic = "count") =>
            metrics.Member(metric).Member(statistic) is { ValueKind: JsonValueKind.Number } number
                ? number.GetDouble()
                : 0;
        double Latency(string statistic) => Value("tsb_latency", statistic);

        var count = Latency("count");
        if (count == 0)
        {
            var advice = _firstError is null
                ? "Lengthen --duration, or lower --rate."
                : $"The first error was {_firstError}.";
            throw new MeasurementException($"No request succeeded at {Format.Trimmed(plan.PerSecond)}/s. {advice}");
        }

        var seconds = plan.DurationMs / 1000;
        var throughput = Value("tsb_completed") / seconds;
        var deviation = Math.Sqrt(Math.Max(0, (Value("tsb_latency_squares") / count) - Math.Pow(Latency("avg"), 2)));
        var dropped = Math.Clamp(
            Math.Round(plan.PerSecond * seconds) - Value("tsb_started"),
            0,
            Value("dropped_iterations")
        );
        return new()
        {
            Id = Measurement.LoadId(plan.Scenario, plan.PerSecond),
            MeanMs = Latency("avg"),
            MedianMs = Latency("med"),

            // The normal distribution's 99.9% interval.
            ErrorMs = 3.29 * deviation / Math.Sqrt(count),
            StdDevMs = deviation,
            MinMs = Latency("min"),
            MaxMs = Latency("max"),
            Load = new(
                plan.Scenario,
                plan.PerSecond,
                seconds,
                throughput,
                Latency("med"),
                Latency("p(95)"),
                Latency("p(99)"),
                Successes: (long)count,
                Errors: (long)Value("tsb_errors"),
                Dropped: (long)dropped,
                CpuMsPerRequest: cores.Server > 0 && throughput > 0 ? 1000 * cores.Server / throughput : null,
                GeneratorLoad: cores.K6 / Environment.ProcessorCount,
                _firstError
            )
            {
                TargetP95Ms = plan.TargetP95Ms,
                ServerCores = plan.ServerCores,
            },
        };
    }
}
