using System.Text.Json;
using System.Text.RegularExpressions;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Crypto.Servers;
using TokenSigningBench.Diagnostics.Counting;
using TokenSigningBench.Diagnostics.Model;
using TokenSigningBench.Diagnostics.Reading.Stacks;

namespace TokenSigningBench.Diagnostics.Reading.Logs;

/// <summary>
/// Takes thread dumps out of a log's lines: Java's text and JSON, and dotnet-stack's report. Each is one sample.
/// </summary>
internal sealed partial class ThreadDumps
{
    private const int MostThreads = 100_000;
    private const int MostFrames = 1000;

    // Java's text has no frame for a wait at a synchronized block.
    private static readonly Frame AtMonitor = Frame.Unknown with { Marks = Marks.Lock };

    private readonly PrintedStack _frames = new();
    private readonly List<List<Frame>> _threads = [];
    private readonly HashSet<string> _dotNetThreads = [];
    private bool _isInDump;

    public int Count { get; private set; }

    public ServerProfile? Server =>
        _threads
            .SelectMany(stack => stack)
            .Any(frame => frame.Name.StartsWith("org.keycloak.", StringComparison.Ordinal))
            ? KeycloakProfile.Instance
            : null;

    /// <summary>Each place, with the mean number of threads that stand there.</summary>
    public IEnumerable<Sighting> Sightings() =>
        from span in BusyThreads.Group(_threads)
        let basis = Count > 1 ? Basis.Estimated : Basis.Suspected
        select new Sighting(
            SightingKind.Threads,
            span with
            {
                Runs = (int)Math.Ceiling((double)span.Runs / Count),
                Basis = basis,
            }
        );

    /// <summary>Whether the line is a dump's.</summary>
    /// <param name="beginsEntry">Whether the log goes on with it.</param>
    public bool Take(string line, Func<string, bool> beginsEntry)
    {
        if (line.StartsWith("{\"threadDump\":", StringComparison.Ordinal))
        {
            TakeJson(JsonMembers.ParseOrNothing(line).Member("threadDump"));
            return true;
        }

        // A thread that comes again begins the next report.
        var isDotNetThread = line.StartsWith("Thread (0x", StringComparison.Ordinal);
        if (
            line.StartsWith("Full thread dump", StringComparison.Ordinal)
            || (isDotNetThread && (!_isInDump || _dotNetThreads.Contains(line)))
        )
        {
            (Count, _isInDump) = (Count + 1, true);
            _dotNetThreads.Clear();
        }

        if (!_isInDump || _threads.Count == MostThreads)
            return _isInDump = _isInDump && !beginsEntry(line);

        if (isDotNetThread)
            _dotNetThreads.Add(line);

        if (isDotNetThread || line[0] == '"')
            _threads.Add([]);
        else if (FrameIn(line) is { } frame && _threads is [.., { Count: < MostFrames } stack])
            stack.Add(frame);
        else
            _isInDump = !beginsEntry(line);

        return _isInDump;
    }

    private Frame? FrameIn(string line)
    {
        if (line.Contains("Thread.State: BLOCKED", StringComparison.Ordinal))
            return AtMonitor;

        return DotNetFrame().Match(line) is { Success: true } found
            ? Frame.Of(found.Groups["method"].Value, found.Groups["assembly"].Value, "")
            : _frames.In(line).FirstOrDefault();
    }

    private void TakeJson(JsonElement dump)
    {
        Count++;
        foreach (
            var thread in dump.Member("threadContainers")
                .Items()
                .SelectMany(container => container.Member("threads").Items())
        )
        {
            var frames = thread.Member("stack").Items().SelectMany(frame => _frames.In($"at {frame.Text()}"));
            _threads.Add([.. thread.Text("state") == "BLOCKED" ? frames.Prepend(AtMonitor) : frames]);
        }
    }

    [GeneratedRegex(@"^\s+(?<assembly>[\w.-]+?)(?:\.il)?!(?<method>.+)")]
    private static partial Regex DotNetFrame();
}
