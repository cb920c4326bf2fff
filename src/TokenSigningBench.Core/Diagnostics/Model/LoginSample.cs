using TokenSigningBench.Core.Text;

namespace TokenSigningBench.Core.Diagnostics.Model;

/// <summary>
/// Takes any number of requests, and keeps a sample of their logins in flat memory. It is stratified by outcome, by hour and by
/// order of size, so that rare failed and slow logins are all kept, and each kept login has the weight of those like it.
/// </summary>
public sealed class LoginSample(LoginEndpoints endpoints)
{
    private const int KeptInStratum = 40;
    private const int MostKept = 12_000;
    private const int MostWaiting = 2000;
    private const int MostEndpoints = 200;

    // IIS and App Service stop an application that has been idle for this long.
    private const double IdleMs = 20 * 60_000;

    // Seeded, so that a file gives the same answer each time.
    private readonly Random _random = new(1);
    private readonly Dictionary<Stratum, Reservoir> _strata = [];
    private readonly Dictionary<string, History> _histories = new(StringComparer.OrdinalIgnoreCase);
    private readonly PriorityQueue<double, double> _endsMs = new();
    private readonly OtherRoutes _others = new();
    private List<PlacedRequest> _waiting = [];
    private List<PlacedRequest> _arrived = [];
    private double _latestEndMs;
    private double _previousStartMs;
    private int _starts;
    private int _kept;

    /// <summary>Those that have to do with logging in.</summary>
    public long Requests { get; private set; }

    /// <summary>Those of which a reader could make out too little.</summary>
    public long LostRequests { get; set; }

    public LoginEndpoints Endpoints => endpoints;

    public void ServerStarted() => _starts++;

    /// <returns>Whether it has to do with logging in.</returns>
    public bool Add(ReportedRequest request)
    {
        var path = request.Path.Split(['?', '#', ';'], 2)[0];
        if (endpoints.StepOf(request.Method, path) is not { } step)
        {
            _others.Add(request, path, endpoints.RouteOf(path));
            return false;
        }

        Add(request, path, step);
        return true;
    }

    private void Add(ReportedRequest request, string path, LoginStep step)
    {
        // ASP.NET Core's routes ignore case, so the first spelling stands for all.
        var named = $"{request.Method} {endpoints.RouteOf(path)}";
        var endpoint = _histories.Count < MostEndpoints || _histories.ContainsKey(named) ? named : $"{request.Method} /…";
        var history = _histories.GetValueOrDefault(endpoint) ?? (_histories[endpoint] = new(endpoint));

        // With no clock, the order is all that is known.
        var startMs = (request.Start - DateTimeOffset.UnixEpoch)?.TotalMilliseconds ?? _latestEndMs;
        _latestEndMs = startMs + request.Ms;
        Requests++;
        _arrived.Add(new(request, history.Endpoint, step, startMs, _starts));
        if (_arrived.Count == MostWaiting / 2)
            Join(isEnd: false);
    }

    public Trace ToTrace(EvidenceKind kind, Coverage coverage)
    {
        var (found, unkept) = _others.TakeLogins();
        found.ForEach(request => Add(request, request.Path, LoginStep.Password));
        LostRequests += unkept;
        Join(isEnd: true);
        List<TracedLogin> logins = [.. _strata.Values.SelectMany(reservoir => reservoir.ToLogins())];
        coverage = coverage with
        {
            Requests = Requests,
            OtherRequests = _others.Requests,
            OtherRoutes = logins.Exists(login => login.Has(LoginStep.Password) || login.Has(LoginStep.Token)) ? null : _others.Notable(),
            LostRequests = LostRequests,
            KeptRequests = logins.Sum(login => login.Requests.Count),
        };
        var lost =
            $"{Format.Count(LostRequests, "request")} could not be read whole, so some logins may be missing.{(unkept > 0 ? " Name their route with --login-path." : "")}";
        return new(kind, logins, coverage.WithDoubt(Coverage.IsMuch(LostRequests, Requests + _others.Requests) || unkept > 0, lost));
    }

    // The newer half waits, as the rest of its logins may be still to come.
    private void Join(bool isEnd)
    {
        _arrived = [.. _arrived.OrderBy(request => request.StartMs)];
        _arrived.ForEach(LookBack);
        var requests = _waiting.Concat(_arrived).OrderBy(request => request.StartMs).ToList();
        var joiner = new LoginJoiner(requests);
        foreach (var login in joiner.Take(isEnd ? double.PositiveInfinity : requests[requests.Count / 2].StartMs))
            Offer(login);
        (_waiting, _arrived) = ([.. joiner.Left], []);
    }

    private void LookBack(PlacedRequest request)
    {
        // A large log that is newest first comes in pieces, each older than the last.
        if (request.StartMs < _previousStartMs - IdleMs)
            _endsMs.Clear();
        _previousStartMs = request.StartMs;
        while (_endsMs.TryPeek(out var endMs, out _) && endMs <= request.StartMs + request.Reported.ClockStepMs)
            _endsMs.Dequeue();
        request.AtOnce = _endsMs.Count + 1;
        if (request.Outcome != Outcome.Running)
            _endsMs.Enqueue(request.EndMs, request.EndMs);

        var history = _histories[request.Endpoint];
        if (request.Starts > history.Starts || request.StartMs - history.LatestMs > IdleMs)
            (history.Warmth, history.WarmFromMs) = (request.Starts > history.Starts ? Warmth.AfterStart : Warmth.AfterIdle, request.EndMs);
        request.Warmth = request.StartMs < history.WarmFromMs ? history.Warmth : Warmth.Warm;
        (history.Starts, history.LatestMs) = (Math.Max(history.Starts, request.Starts), Math.Max(history.LatestMs, request.StartMs));
    }

    private void Offer(List<PlacedRequest> login)
    {
        var (first, last, ms) = (login[0], login[^1], login.Sum(request => request.Reported.Ms));
        var hour = first.Reported.HasTimeOfDay ? first.Reported.Start?.Hour : null;
        var size = (int)Math.Log2(Math.Max(ms, 1));
        var key = new Stratum(
            last.Endpoint,
            login.Count,
            last.Outcome,
            last.Reported.Status,
            login.Max(request => request.Warmth),
            hour,
            size
        );
        var reservoir = _strata.GetValueOrDefault(key) ?? (_strata[key] = new());
        _kept += reservoir.Offer(login, _random, mayGrow: _kept < MostKept) ? 1 : 0;
    }

    private sealed record Stratum(string LastEndpoint, int Requests, Outcome Outcome, int? Status, Warmth Warmth, int? Hour, int Size);

    /// <summary>What has happened at one endpoint so far.</summary>
    private sealed record History(string Endpoint)
    {
        public int Starts { get; set; }

        public double LatestMs { get; set; } = double.NegativeInfinity;

        public Warmth Warmth { get; set; }

        public double WarmFromMs { get; set; }
    }

    /// <summary>A fair sample by Vitter's algorithm R, and beside it the slowest, which stands only for itself.</summary>
    private sealed class Reservoir
    {
        private readonly List<List<PlacedRequest>> _sample = [];
        private List<PlacedRequest> _slowest = [];
        private long _others;

        /// <returns>Whether it has grown.</returns>
        public bool Offer(List<PlacedRequest> login, Random random, bool mayGrow)
        {
            if (_slowest.Count == 0 || login.Sum(request => request.Reported.Ms) > _slowest.Sum(request => request.Reported.Ms))
                (login, _slowest) = (_slowest, login);
            if (login.Count == 0)
                return true;

            var slot = random.NextInt64(++_others);
            var grows = _sample.Count == 0 || (mayGrow && _sample.Count < KeptInStratum);
            if (grows)
                _sample.Add(login);
            else if (slot < _sample.Count)
                _sample[(int)slot] = login;
            return grows;
        }

        public IEnumerable<TracedLogin> ToLogins() =>
            _sample.Select(login => ToLogin(login, (double)_others / _sample.Count)).Append(ToLogin(_slowest, 1));

        private static TracedLogin ToLogin(List<PlacedRequest> login, double weight) =>
            new([.. login.Select(request => request.ToTraced())])
            {
                Weight = weight,
                Start = login[0].Reported.HasTimeOfDay ? login[0].Reported.Start : null,
                Warmth = login.Max(request => request.Warmth),
                AtOnce = login.Max(request => request.AtOnce),
            };
    }
}
