using TokenSigningBench.Core.Diagnostics.Model;
using TokenSigningBench.Core.Live;
using TokenSigningBench.Core.Text;
using Stopwatch = System.Diagnostics.Stopwatch;

namespace TokenSigningBench.Core.Diagnostics.Reading.DotNet;

/// <summary>What a wait for a slow login saw over its whole time.</summary>
/// <param name="Began">The start of the slow logins that the answer is about; null if there were none.</param>
/// <param name="BeforeMs">The median login before the first slow one.</param>
/// <param name="FullWatchMs">How much of the wait had the full watch on.</param>
public sealed record Waited(
    double Ms,
    double LimitMs,
    long SlowLogins,
    bool IsExplained,
    DateTimeOffset? Began,
    double? BeforeMs,
    double FullWatchMs,
    IReadOnlyList<LoginTime> Times
)
{
    public string Summary =>
        (Began, IsExplained) switch
        {
            (null, _) => $"In {Format.Time(Ms)} of waiting, no login took longer than {Format.Time(LimitMs)} or ended in an exception.",
            ({ } began, true) => $"It began at {Format.Second(began)}, and was caught after {Format.Time(Ms)} of waiting.{Before}",
            ({ } began, false) =>
                $"In {Format.Time(Ms)} of waiting, {Format.Count(SlowLogins, "login was", "logins were")} slower than {Format.Time(LimitMs)} or failed, "
                    + $"the first at {Format.Second(began)}. The full watch could not explain that.{Before}",
        };

    private string Before => BeforeMs is { } ms ? $" Before that, a login took {Format.Time(ms)}." : "";
}

/// <summary>Waits with a light watch, and turns the full one on while logins are slow.</summary>
/// <param name="explains">Whether a trace has a cause to tell.</param>
public sealed class SlowLoginWait(
    ProcessTarget target,
    LoginEndpoints endpoints,
    double limitMs,
    Func<Trace, bool> explains,
    Action<string> progress
)
{
    public static readonly TimeSpan Longest = TimeSpan.FromDays(7);

    private const int EnoughSlowLogins = 4;

    // Beyond its first minute, the full watch may be on for this share of the wait.
    private const double FullShare = 0.05;

    private static readonly TimeSpan FreeFullTime = TimeSpan.FromMinutes(1);
    private static readonly TimeSpan LongestFull = TimeSpan.FromSeconds(45);
    private static readonly TimeSpan Calm = TimeSpan.FromSeconds(10);
    private static readonly TimeSpan Poll = TimeSpan.FromMilliseconds(200);
    private static readonly TimeSpan FirstReport = TimeSpan.FromSeconds(20);

    // The runtime sends its events in batches.
    private static readonly TimeSpan EventLag = TimeSpan.FromMilliseconds(400);

    // A request must have run for this long before the diagnosis calls it hung.
    private static readonly TimeSpan Hang = TimeSpan.FromSeconds(2.5);

    private readonly LoginClock _clock = new(endpoints, limitMs);
    private readonly Stopwatch _waited = new();
    private readonly Stopwatch _full = new();

    public async Task<WatchedProcess> RunAsync(TimeSpan duration, CancellationToken cancellation)
    {
        using var light = await LightWatch.StartAsync(target, _clock, cancellation);
        using var timeUp = CancellationTokenSource.CreateLinkedTokenSource(cancellation);
        timeUp.CancelAfter(duration);
        _waited.Start();
        progress(
            $"Waiting up to {Format.Time(duration.TotalMilliseconds)} for a login of {target.Name} that takes over {Format.Time(limitMs)}. Ctrl+C gives the answer so far."
        );

        async Task<bool> GoesOnAsync()
        {
            await Task.WhenAny(light.Ended, Task.Delay(Poll, timeUp.Token));
            return !light.Ended.IsCompleted && !timeUp.IsCancellationRequested;
        }

        var (answered, reportAt) = (0L, FirstReport);
        DateTimeOffset? first = null,
            began = null;
        WatchedProcess? caught = null;
        while (caught is null && await GoesOnAsync())
        {
            if (_waited.Elapsed > reportAt)
                reportAt = Report();
            var slow = Slow().FindAll(login => login.Number > answered);
            var latest = slow.LastOrDefault().Number;
            first ??= slow.Count > 0 ? slow[0].Start : null;
            if (slow.Count == 0 || _full.Elapsed > FreeFullTime + (FullShare * _waited.Elapsed))
                continue;

            // While the full watch had to rest, these may have passed long ago.
            slow.RemoveAll(login => DateTimeOffset.Now - login.Noticed > Calm);
            answered = slow.Count == 0 ? latest : answered;
            if (slow.Count == 0)
                continue;

            began = slow.Min(login => login.Start);
            caught = await WatchInFullAsync(GoesOnAsync);
            answered = _clock.SlowCount;
        }

        var (end, hasExited) = (DateTimeOffset.Now, light.Ended.IsCompleted);
        var lostEvents = await light.StopAsync(ProcessTarget.AnswerLimit);
        first ??= Slow().Select(login => (DateTimeOffset?)login.Start).FirstOrDefault();
        return Answer(caught, new(target.Name) { LostEvents = lostEvents }, first, caught is null ? first : began, end, hasExited);
    }

    private List<SlowLogin> Slow() => _clock.SlowLogins(DateTimeOffset.Now - EventLag);

    // Returns when the next one is due.
    private TimeSpan Report()
    {
        progress(
            _clock.HasSeenLogin
                ? $"{Format.Second(DateTimeOffset.Now)}: still waiting, with {Format.Count(_clock.SlowCount, "slow login")} so far."
                : "No login has been seen yet. If people are logging in, stop this and name their route with --login-path."
        );
        return _waited.Elapsed + TimeSpan.FromHours(1);
    }

    // Null if the slowness passed, or was not explained.
    private async Task<WatchedProcess?> WatchInFullAsync(Func<Task<bool>> goesOn)
    {
        progress($"{Format.Second(DateTimeOffset.Now)}: a login is slow or failing, so the full watch is on.");
        _full.Start();
        try
        {
            using var watch = await ProcessWatch.StartAsync(target, endpoints, null, CancellationToken.None);
            var start = DateTimeOffset.Now;
            var calm = Calm + TimeSpan.FromMilliseconds(limitMs);
            List<SlowLogin> slow = [];
            while (await goesOn())
            {
                slow = Slow().FindAll(login => login.Start > start);
                var now = DateTimeOffset.Now;
                var isEnough = slow.Count(login => now - login.Start > Hang) >= EnoughSlowLogins;
                if (isEnough || now - start > LongestFull || now - slow.Select(login => login.Start).Append(start).Max() > calm)
                    break;
            }

            var watched = await watch.StopAsync();
            if (slow.Count > 0 && explains(watched.Trace))
                return watched;
            progress("It passed before it could be explained. Waiting again.");
        }
        catch (MeasurementException error)
        {
            // The light watch still has what came before, and ends by itself if the process has.
            progress(error.Message);
        }
        finally
        {
            _full.Stop();
        }

        return null;
    }

    private WatchedProcess Answer(
        WatchedProcess? caught,
        Coverage coverage,
        DateTimeOffset? first,
        DateTimeOffset? began,
        DateTimeOffset end,
        bool hasExited
    )
    {
        coverage = coverage
            .WithDoubt(hasExited, $"The wait ended early, because {target.Name} exited or its events broke off. Its log should say why.")
            .WithDoubt(
                coverage.LostEvents > 0,
                $"{Format.Count(coverage.LostEvents, "event was", "events were")} lost, so some logins may be missing."
            )
            .WithDoubt(true, "The light watch sees times and unhandled exceptions, but no status codes and no causes.");
        var (trace, times) = _clock.Finish(coverage, end);
        var before = trace
            .Logins.Where(login =>
                login.Start?.AddMilliseconds(login.Ms) < first
                && login.Outcome == Outcome.Succeeded
                && login.Requests[0].Step <= LoginStep.Token
            )
            .ToList();
        before = before.Exists(login => login.Has(LoginStep.Password)) ? before.FindAll(login => login.Has(LoginStep.Password)) : before;
        var waited = new Waited(
            Math.Round(_waited.Elapsed.TotalMilliseconds),
            limitMs,
            _clock.SlowCount,
            caught is not null,
            began,
            before.Count > 0 ? TracedLogin.Percentile(before, login => login.Ms, 0.5) : null,
            Math.Round(_full.Elapsed.TotalMilliseconds),
            times
        );
        var next = _clock.HasSeenLogin
            ? "Wait again, for longer or with a lower --when-slower."
            : "Name the login's route with --login-path.";
        return (caught ?? new(trace with { NextStep = next }, new Dictionary<RequestTag, IReadOnlyList<Span>>())) with { Waited = waited };
    }
}
