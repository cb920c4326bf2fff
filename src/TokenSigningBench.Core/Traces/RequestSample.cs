using TokenSigningBench.Core.Text;

namespace TokenSigningBench.Core.Traces;

/// <summary>One HTTP request, as a log or an export reports it.</summary>
/// <param name="Path">Raw: it may hold a query string or a user's name.</param>
/// <param name="Start">Null where the evidence has no clock.</param>
public sealed record ReportedRequest(string Method, string Path, DateTimeOffset? Start, double Ms, int? Status)
{
    /// <summary>Its start is a clock's time, and not a time since the server started.</summary>
    public bool HasTimeOfDay { get; init; } = true;

    /// <inheritdoc cref="TracedRequest.AtOnce"/>
    public int AtOnce { get; init; } = 1;

    /// <inheritdoc cref="TracedRequest.IsEntangled"/>
    public bool IsEntangled { get; init; }
}

/// <summary>Keeps a fair sample of any number of login requests, for each endpoint and hour of the day, in flat memory.</summary>
/// <param name="endpoints">Tells a login's requests from the others.</param>
public sealed class RequestSample(LoginEndpoints endpoints)
{
    private const int KeptInAnHour = 150;
    private const int MostEndpoints = 30;

    // IIS and App Service stop an application that has been idle for this long.
    private static readonly TimeSpan Idle = TimeSpan.FromMinutes(20);

    // Seeded, so that a file gives the same answer each time.
    private readonly Random _random = new(1);
    private readonly Dictionary<Stratum, Reservoir> _reservoirs = [];
    private readonly Dictionary<string, Latest> _latest = new(StringComparer.OrdinalIgnoreCase);
    private int _starts;
    private long _failed;
    private long _pastLimit;

    /// <summary>The requests of logins that did not fail.</summary>
    public long LoginRequests { get; private set; }

    public long OtherRequests { get; private set; }

    public void ServerStarted() => _starts++;

    /// <param name="parts">What it spent its time on, which may overlap or fall short. Asked only of a request that is kept.</param>
    public void Add(ReportedRequest request, Func<IEnumerable<Span>> parts)
    {
        var path = request.Path.Split(['?', '#', ';'], 2)[0];
        var isMetadata = LoginEndpoints.IsMetadata(path);
        if (request.Method is not ("GET" or "POST") || !(isMetadata || endpoints.Includes(path)))
        {
            OtherRequests++;
            return;
        }

        if (request.Status >= 400)
        {
            _failed += isMetadata ? 0 : 1;
            return;
        }

        var endpoint = $"{request.Method} {Redaction.Path(path)}";
        if (!_latest.TryGetValue(endpoint, out var latest) && _latest.Count == MostEndpoints)
        {
            _pastLimit++;
            return;
        }

        // ASP.NET Core's routes ignore case, so the first spelling stands for all.
        endpoint = latest?.Endpoint ?? endpoint;
        var follows = PreludeOf(request, latest);
        _latest[endpoint] = new(endpoint, _starts, latest?.Time > request.Start ? latest.Time : request.Start);
        LoginRequests += isMetadata ? 0 : 1;

        var stratum = new Stratum(endpoint, request.HasTimeOfDay ? request.Start?.Hour : null, follows, isMetadata);
        var reservoir = _reservoirs.GetValueOrDefault(stratum) ?? (_reservoirs[stratum] = new());
        reservoir.Offer(
            _random,
            () =>
                new(
                    endpoint,
                    request.Start?.ToUnixTimeMilliseconds() ?? LoginRequests,
                    request.Ms,
                    request.Status,
                    Spans.Fit(parts(), request.Ms)
                )
                {
                    Hour = stratum.Hour,
                    Follows = follows,
                    AtOnce = request.AtOnce,
                    IsEntangled = request.IsEntangled,
                }
        );
    }

    public Trace ToTrace(string source, IReadOnlySet<SpanKind> visible)
    {
        List<string> notes = [];
        if (_failed > 0)
            notes.Add($"{Format.Count(_failed, "login request")} failed, and had no part in the times.");
        if (_pastLimit > 0)
            notes.Add($"{Format.Count(_pastLimit, "request")} went to endpoints past the first {MostEndpoints}, which is the limit.");
        return new(source, Kept(isMetadata: false), visible) { Metadata = Kept(isMetadata: true), Notes = notes };
    }

    private Prelude PreludeOf(ReportedRequest request, Latest? latest)
    {
        if (_starts > (latest?.Starts ?? 0))
            return Prelude.Start;
        return latest is null || request.Start - latest.Time > Idle ? Prelude.Quiet : Prelude.Traffic;
    }

    private List<TracedRequest> Kept(bool isMetadata) =>
        [
            .. _reservoirs
                .Where(pair => pair.Key.IsMetadata == isMetadata)
                .SelectMany(pair => pair.Value.Weighted)
                .OrderBy(request => request.StartMs),
        ];

    private sealed record Stratum(string Endpoint, int? Hour, Prelude Follows, bool IsMetadata);

    private sealed record Latest(string Endpoint, int Starts, DateTimeOffset? Time);

    // Vitter's algorithm R.
    private sealed class Reservoir
    {
        private readonly List<TracedRequest> _kept = [];
        private long _seen;

        public IEnumerable<TracedRequest> Weighted => _kept.Select(request => request with { Weight = (double)_seen / _kept.Count });

        public void Offer(Random random, Func<TracedRequest> request)
        {
            var slot = random.NextInt64(++_seen);
            if (_kept.Count < KeptInAnHour)
                _kept.Add(request());
            else if (slot < KeptInAnHour)
                _kept[(int)slot] = request();
        }
    }
}
