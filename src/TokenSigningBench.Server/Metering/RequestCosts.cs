using System.Diagnostics;
using System.Globalization;
using Microsoft.AspNetCore.Http;
using Prometheus;

namespace TokenSigningBench.Server.Metering;

/// <summary>
/// The parts of a request that are timed. Their lower-case names appear in <c>Server-Timing</c> and the metrics.
/// </summary>
internal enum Part
{
    Hash,
    Secret,
    Sign,
    Decrypt,
    Store,
}

/// <summary>
/// What the current request has spent on each part: the ground truth that black-box estimates are held against.
/// </summary>
internal sealed class RequestCosts
{
    private static readonly AsyncLocal<RequestCosts?> Ambient = new();
    private static readonly string[] PartNames = [.. Enum.GetNames<Part>().Select(name => name.ToLowerInvariant())];

    private readonly double[] _ms = new double[PartNames.Length];
    private readonly int[] _counts = new int[PartNames.Length];

    public static RequestCosts? Current => Ambient.Value;

    public bool WasDelayed { get; set; }

    public static Scope Measure(Part part) => new(Current, part, Stopwatch.GetTimestamp());

    public void Add(Part part, TimeSpan elapsed)
    {
        _ms[(int)part] += elapsed.TotalMilliseconds;
        _counts[(int)part]++;
    }

    /// <summary>
    /// Middleware that adds <c>Server-Timing</c> to every reply, and serves the totals at <c>/metrics</c>.
    /// </summary>
    public static Func<HttpContext, RequestDelegate, Task> Middleware()
    {
        var registry = Metrics.NewCustomRegistry();
        DotNetStats.Register(registry);
        var metrics = Metrics.WithCustomRegistry(registry);
        var seconds = metrics.CreateCounter(
            "tsb_part_seconds_total",
            "Wall-clock time in each part of a request.",
            "part"
        );
        var operations = metrics.CreateCounter(
            "tsb_part_operations_total",
            "Hashes, signatures, decryptions and store commands.",
            "part"
        );
        var requests = metrics.CreateCounter("tsb_requests_total", "Requests answered, by status.", "status");

        return async (context, next) =>
        {
            if (context.Request.Path == "/metrics")
            {
                context.Response.ContentType = "text/plain; version=0.0.4; charset=utf-8";
                await registry.CollectAndExportAsTextAsync(context.Response.Body, context.RequestAborted);
                return;
            }

            var costs = Ambient.Value = new();
            context.Response.OnStarting(() =>
            {
                context.Response.Headers["Server-Timing"] = costs.ToHeader();
                requests.WithLabels(context.Response.StatusCode.ToString(CultureInfo.InvariantCulture)).Inc();
                for (var part = 0; part < PartNames.Length; part++)
                {
                    seconds.WithLabels(PartNames[part]).Inc(costs._ms[part] / 1000);
                    operations.WithLabels(PartNames[part]).Inc(costs._counts[part]);
                }

                return Task.CompletedTask;
            });
            await next(context);
        };
    }

    // W3C Server Timing. The description is the number of operations.
    private string ToHeader() =>
        string.Join(
            ", ",
            PartNames.Select(
                (name, part) =>
                    string.Create(
                        CultureInfo.InvariantCulture,
                        $"{name};dur={_ms[part]:0.###};desc=\"{_counts[part]}\""
                    )
            )
        );

    public readonly struct Scope(RequestCosts? costs, Part part, long started) : IDisposable
    {
        public void Dispose() => costs?.Add(part, Stopwatch.GetElapsedTime(started));
    }
}
