using TokenSigningBench.Client;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Diagnostics.Counting;
using TokenSigningBench.Diagnostics.Judging;
using TokenSigningBench.Diagnostics.Model;
using Stopwatch = System.Diagnostics.Stopwatch;

namespace TokenSigningBench.Diagnostics.Reading.DotNet;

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
    /// <summary>All this in words, once the diagnosis has been made.</summary>
    public string? Summary { get; init; }
}

/// <summary>Waits with a light watch, and turns the full one on while logins are slow.</summary>
/// <param name="explains">Whether the evidence has a cause to tell.</param>
public sealed class SlowLoginWait(
    ProcessTarget target,
    Steps steps,
    Recordings recordings,
    double limitMs,
    Func<Evidence, bool> explains,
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

    private static readonly TimeSpan Hang = TimeSpan.FromMilliseconds(Criteria.Hang) + EventLag;

    private readonly LoginClock _clock = new(steps, limitMs);
    private readonly Pulse _pulse = new(target);
    private readonly Stopwatch _waited = new();
    private readonly Stopwatch _full = new();
    private EventSession<int>? _statuses;

    public async Task<WatchedProcess> RunAsync(TimeSpan duration, CancellationToken cancellation)
    {
        using var light = await LightWatch.StartAsync(target, _clock, cancellation);
        _statuses = await LightWatch.StartStatusesAsync(target, _clock, cancellation);
        try
        {
            return await WaitAsync(light, duration, cancellation);
        }
        finally
        {
            _statuses?.Dispose();
        }
    }

    private async Task<WatchedProcess> WaitAsync(
        EventSession<int> light,
        TimeSpan duration,
        CancellationToken cancellation
    )
    {
        using var timeUp = CancellationTokenSource.CreateLinkedTokenSource(cancellation);
        timeUp.CancelAfter(duration);
        _waited.Start();
        progress(
            $"Waiting up to {Format.Time(duration.TotalMilliseconds)} for a login of {target.Name} "
                + $"that takes over {Format.Time(limitMs)}. Ctrl+C gives the answer so far."
        );

        async Task<bool> GoesOnAsync()
        {
            await Task.WhenAny(light.Ended, Task.Delay(Poll, timeUp.Token));
            return !light.Ended.IsCompleted && !timeUp.IsCancellationRequested;
        }

        // People attach after a hang has begun, and the light watch hears only of requests that begin later.
        if (WaitingClients.Count(target.ProcessId, limitMs) > 0)
            _clock.StoodStill(DateTimeOffset.Now);

        var (answered, reportAt) = (0L, FirstReport);
        DateTimeOffset? first = null,
            began = null;
        WatchedProcess? caught = null;
        while (caught is null && await GoesOnAsync() && !HasFrozen())
        {
            if (_waited.Elapsed > reportAt)
                reportAt = Report();
            var slow = Slow().FindAll(login => login.Number > answered);
            var latest = slow.LastOrDefault().Number;
            first ??= slow.Count > 0 ? slow[0].Start : null;
            if (
                slow.Count == 0
                || _pulse.Silence > TimeSpan.Zero
                || _full.Elapsed > FreeFullTime + (FullShare * _waited.Elapsed)
            )
            {
                continue;
            }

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
        var patience =
            _pulse.Silence > TimeSpan.Zero && !_pulse.HasAnswered ? TimeSpan.Zero : ProcessTarget.AnswerLimit;
        await StopStatusesAsync(patience);
        var lostEvents = await light.StopAsync(patience);
        var (evidence, times) = _clock.Finish(end);
        first ??= Slow().Select(login => (DateTimeOffset?)login.Start).FirstOrDefault();

        var isFrozen = _pulse.Silence >= FrozenAfter;
        var waiting = WaitingClients.Count(target.ProcessId, _waited.Elapsed.TotalMilliseconds);
        Caveat?[] caveats =
        [
            hasExited ? target.WhyEventsEnded() : null,
            lostEvents > 0 ? new(CaveatKind.LostEvents, Count: lostEvents) : null,
            isFrozen ? null : new(CaveatKind.LightWatch),
        ];
        evidence = evidence with
        {
            Sources = [target.Name],
            LostEvents = lostEvents,
            Caveats = [.. caveats.OfType<Caveat>()],
            Sightings =
                isFrozen ? [new(SightingKind.Frozen, new(SpanKind.Standstill, _pulse.Silence.TotalMilliseconds))]
                : waiting > 0 ? [Sighting.UnderWay(waiting, _waited.Elapsed.TotalMilliseconds)]
                : [],
        };
        var waited = new Waited(
            Math.Round(_waited.Elapsed.TotalMilliseconds),
            limitMs,
            _clock.SlowCount,
            caught is not null || isFrozen,
            isFrozen ? _pulse.Asked
                : caught is null ? first
                : began,
            _clock.BeforeMs,
            Math.Round(_full.Elapsed.TotalMilliseconds),
            times
        );
        return (caught ?? new(evidence, new Dictionary<RequestTag, Request>())) with { Waited = waited };
    }

    private TimeSpan FrozenAfter => TimeSpan.FromMilliseconds(Math.Max(limitMs, Criteria.Hang));

    // A freeze is its own answer, once it is over or has lasted. A shorter one is left to the full watch, in case it
    // comes again.
    private bool HasFrozen()
    {
        if (_pulse.Silence >= FrozenAfter && (_pulse.HasAnswered || _pulse.Silence >= ProcessTarget.AnswerLimit))
            return true;

        if (_pulse.HasAnswered && _pulse.Silence.TotalMilliseconds > limitMs)
            _clock.StoodStill(_pulse.Asked);
        _pulse.Check(Poll);
        return false;
    }

    private async Task StopStatusesAsync(TimeSpan patience)
    {
        using var statuses = _statuses;
        _statuses = null;
        await (statuses?.StopAsync(patience) ?? Task.CompletedTask);
    }

    private List<SlowLogin> Slow() => _clock.SlowLogins(DateTimeOffset.Now - EventLag);

    // Returns when the next one is due.
    private TimeSpan Report()
    {
        progress(
            _clock.HasSeenLogin
                ? $"{Format.Second(DateTimeOffset.Now)}: still waiting, "
                    + $"with {Format.Count(_clock.SlowCount, "slow login")} so far."
                : "No login has been seen yet. "
                    + "If people are logging in, stop this and name their route with --login-path."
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
            await StopStatusesAsync(ProcessTarget.AnswerLimit);
            using var watch = await ProcessWatch.StartAsync(target, steps, recordings, null, CancellationToken.None);
            var start = DateTimeOffset.Now;
            var calm = Calm + TimeSpan.FromMilliseconds(limitMs);
            List<SlowLogin> slow = [];
            while (await goesOn())
            {
                slow = Slow().FindAll(login => login.Start > start);
                var now = DateTimeOffset.Now;
                var isEnough = slow.Count(login => now - login.Start > Hang) >= EnoughSlowLogins;
                if (
                    isEnough
                    || now - start > LongestFull
                    || now - slow.Select(login => login.Start).Append(start).Max() > calm
                )
                {
                    break;
                }
            }

            var watched = await watch.StopAsync();
            var sawTrouble =
                slow.Count > 0
                || watched.Evidence.Sightings.Any(seen => seen.Kind != SightingKind.UnderWay)
                || HasOutage(watched.Evidence);
            if (sawTrouble && explains(watched.Evidence))
                return watched;

            _statuses = await LightWatch.StartStatusesAsync(target, _clock, CancellationToken.None);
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

    // The light watch has no statuses while the full one is on.
    private static bool HasOutage(Evidence evidence) =>
        new Judge(evidence, Thresholds.Default).Decide().Symptoms.Any(symptom => symptom.IsOutage);
}
