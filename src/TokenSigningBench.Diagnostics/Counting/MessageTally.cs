using TokenSigningBench.Diagnostics.Model;

namespace TokenSigningBench.Diagnostics.Counting;

/// <summary>
/// Groups the messages of all the evidence, as a server's log may explain the requests of its proxy's.
/// </summary>
public sealed class MessageTally
{
    private const int MostGroups = 1000;
    private const int MostChanges = 1000;

    private readonly Dictionary<Message, MessageGroup> _groups = [];
    private readonly List<ServerChange> _changes = [];

    public IReadOnlyCollection<MessageGroup> Groups => _groups.Values;

    public IReadOnlyList<ServerChange> Changes => _changes;

    /// <returns>The message that stands for its group.</returns>
    public Message Add(Occurrence seen)
    {
        // The catalogue makes one group of what a server words in several ways.
        var message = seen.Message;
        var key = message.Known is null ? message : message with { Wording = "", Source = null };
        if (!_groups.TryGetValue(key, out var group))
        {
            if (_groups.Count >= MostGroups * (message.Telling > Telling.Warning ? 2 : 1))
                return message;
            _groups[key] = group = new(seen);
        }
        group.Add(seen);
        return group.Message;
    }

    /// <summary>Says that these are known to be some request's, so they need not be matched by their time.</summary>
    public void Tie(IEnumerable<Message> messages)
    {
        foreach (var message in messages)
        {
            _groups
                .GetValueOrDefault(message.Known is null ? message : message with { Wording = "", Source = null })
                ?.Tied += 1;
        }
    }

    public void Add(ServerChange change)
    {
        if (_changes.Count < MostChanges)
            _changes.Add(change);
    }
}

public sealed record ServerChange(DateTimeOffset At, bool IsStop);

/// <summary>All the occurrences of one message.</summary>
public sealed class MessageGroup(Occurrence earliest)
{
    private const int MostPeriods = 2000;

    // The coarsest clock of a log.
    private static readonly TimeSpan Second = TimeSpan.FromSeconds(1);

    private readonly List<(DateTimeOffset From, DateTimeOffset To)> _periods = [];

    public Message Message => earliest.Message;

    public Location? ShownAt => earliest.ShownAt;

    public int? PoolSize => earliest.PoolSize;

    public long Count { get; private set; }

    /// <summary>The longest time-out that it names.</summary>
    public double WaitedMs { get; private set; }

    public DateTimeOffset? First => _periods.Min(period => (DateTimeOffset?)period.From);

    public DateTimeOffset? Last => _periods.Max(period => (DateTimeOffset?)period.To);

    /// <summary>How many are known to be some request's.</summary>
    internal long Tied { get; set; }

    private bool IsMostlyTied => 2 * Tied >= Count;

    /// <summary>
    /// By the request's own messages where the evidence ties this one to requests, and otherwise by time.
    /// </summary>
    public bool GoesWith(Example request)
    {
        if (request.Messages.Contains(Message))
            return true;
        // The error page follows the request that had the error.
        var isOthers = IsMostlyTied && request.Batch.Step.Kind != StepKind.ErrorPage;
        if (isOthers || Message.Known?.At is not null || request.Batch.First is not { } start)
            return false;
        var (from, to) = (start - Second, start.AddMilliseconds(request.Batch.Ms ?? 0) + Second);
        return _periods.Exists(period => period.From < to && from < period.To);
    }

    internal void Add(Occurrence seen)
    {
        (Count, WaitedMs) = (Count + 1, Math.Max(WaitedMs, seen.WaitedMs));
        if (seen.At is not { } at)
            return;
        if (_periods is [.., var last] && at >= last.To && (at - last.To <= Second || _periods.Count >= MostPeriods))
            _periods[^1] = (last.From, at);
        else if (_periods.Count < MostPeriods)
            _periods.Add((at, at));
    }
}
