using System.Globalization;
using System.Runtime.InteropServices;
using System.Text.RegularExpressions;
using Microsoft.Diagnostics.Tracing;
using Microsoft.Diagnostics.Tracing.Etlx;
using Microsoft.Diagnostics.Tracing.EventPipe;
using Microsoft.Diagnostics.Tracing.Parsers.Clr;
using TokenSigningBench.Client;
using TokenSigningBench.Diagnostics.Privacy;

namespace TokenSigningBench.Diagnostics.Reading.DotNet;

/// <summary>
/// Passes the events of <see cref="EventProviders"/> to a <see cref="RequestTracker"/>, from a live session or from a
/// file.
/// </summary>
internal sealed partial class EventReader(RequestTracker tracker, ServerVoice voice)
{
    private const int AsynchronousWait = 2;

    private const int MostStatements = 500;

    private readonly Dictionary<string, Subject> _statements = [];
    private readonly HashSet<string> _unheard =
    [
        EventProviders.Hosting,
        EventProviders.Tasks,
        EventProviders.Pool,
        EventProviders.Libraries,
        EventProviders.Runtime,
    ];

    /// <summary>Without one of them, what it would have shown would seem to be absent.</summary>
    public bool HeardEveryProvider => _unheard.Count == 0;

    public DatabaseUse Database { get; } = new();

    /// <summary>Null unless another session takes the samples.</summary>
    public MethodMap? Methods { get; init; }

    /// <summary>It names the entry assembly. It may hold secrets, and is never shown.</summary>
    public string CommandLine { get; private set; } = "";

    /// <summary>The runtime has listed its methods, which it does last.</summary>
    public bool SawRundown { get; private set; }

    /// <summary>The major version of .NET, which the runtime tells at the end.</summary>
    public int? RuntimeVersion { get; private set; }

    /// <param name="described">
    /// Where event sources' events have their fields. For a live session it hears each one just after
    /// <paramref name="source"/>.
    /// </param>
    public void Subscribe(TraceLogEventSource source, TraceEventDispatcher described)
    {
        var stack = CallStackIndex.Invalid;
        described.Dynamic.All += _ => { };
        source.AllEvents += data => stack = data.CallStackIndex();
        described.AllEvents += data => Read(data, stack);
        new SampleProfilerTraceEventParser(source).ThreadSample += data =>
        {
            tracker.Pauses.Sampled();
            tracker.Sampled(At(data), data.CallStackIndex(), data.Type == ClrThreadSampleType.Managed);
        };
        var rundown = new ClrRundownTraceEventParser(source);
        rundown.MethodDCStopComplete += _ => SawRundown = true;
        Methods?.Subscribe(rundown);
        rundown.RuntimeStart += data => RuntimeVersion = data.VMMajorVersion;

        source.Clr.ContentionStart += data =>
            tracker.BlockBegan(At(data), IntervalKind.Contending, data.CallStackIndex());
        source.Clr.ContentionStop += data => tracker.BlockEnded(At(data));
        source.Clr.WaitHandleWaitStop += data => tracker.BlockEnded(At(data));
        source.Clr.WaitHandleWaitStart += data =>
        {
            tracker.Pool.Sample(data.ThreadID, data.TimeStampRelativeMSec, data.CallStackIndex());
            tracker.BlockBegan(At(data), IntervalKind.OnThread, data.CallStackIndex());
        };
        source.Clr.ExceptionStart += data =>
        {
            tracker.Threw(At(data), data.ExceptionType, data.CallStackIndex());
            tracker.RequestOf(At(data))?.LatestException = $"{data.ExceptionType}: {data.ExceptionMessage}";
        };
        source.Clr.GCTriggered += data => tracker.Pauses.CollectionTriggered(data.CallStackIndex());
        source.Clr.GCRestartEEStop += data => tracker.Pauses.Resumed(At(data));
        source.Clr.GCSuspendEEStart += data =>
            tracker.Pauses.Suspending(
                At(data),
                toCollect: data.Reason is GCSuspendEEReason.SuspendForGC or GCSuspendEEReason.SuspendForGCPrep
            );
    }

    // Every event that says where it was raised shows that the process ran then.
    private EventOrigin At(TraceEvent data)
    {
        tracker.Pauses.Heard(data.TimeStampRelativeMSec);
        return new(data.TimeStampRelativeMSec, data.ThreadID, data.ActivityID);
    }

    private static long Number(TraceEvent data, int index) =>
        Convert.ToInt64(data.PayloadValue(index), CultureInfo.InvariantCulture);

    // The ids and the order of the fields are those of each event source's class in dotnet/runtime and
    // dotnet/aspnetcore.
    private void Read(TraceEvent data, CallStackIndex stack)
    {
        _unheard.Remove(data.ProviderName);
        switch (data.ProviderName, (int)data.ID)
        {
            case (EventProviders.Hosting, EventProviders.RequestStart):
                tracker.RequestStarted(At(data), method: $"{data.PayloadValue(0)}", path: $"{data.PayloadValue(1)}");
                break;
            case (EventProviders.Hosting, EventProviders.RequestStop):
                tracker.RequestStopped(At(data));
                break;
            case (EventProviders.Hosting, EventProviders.UnhandledException):
                tracker.RequestOf(At(data))?.HasThrown = true;
                break;
            case (EventProviders.Tasks, 10) when Number(data, 3) == AsynchronousWait:
                tracker.AwaitBegan(At(data), task: (int)Number(data, 2), stack);
                break;
            case (EventProviders.Tasks, 11):
                tracker.AwaitEnded(At(data), task: (int)Number(data, 2));
                break;
            case (EventProviders.Tasks, 25) when data.PayloadValue(0) is Guid id:
                tracker.ActivityChanged(At(data), id);
                break;
            case (EventProviders.Pool, 30):
                tracker.Pool.Enqueue(Number(data, 0), At(data), stack);
                break;
            case (EventProviders.Pool, 31):
                tracker.Others.Moved(data.ThreadID);
                tracker.Pool.Dequeue(Number(data, 0), data.ThreadID, At(data).Ms);
                break;
            case (EventProviders.Libraries, _)
                when data.PayloadByName("Arguments") is IDictionary<string, object>[] pairs:
                var begins = BeginningEvent().IsMatch($"{data.PayloadByName("EventName")}");
                ReadLibraryEvent(
                    tracker.RequestOf(At(data)),
                    At(data).Ms,
                    begins,
                    pairs.ToLookup(pair => $"{pair["Key"]}", pair => $"{pair["Value"]}"),
                    stack
                );
                break;
            // Its events describe themselves, and have no fixed ids.
            case (EventProviders.Logging, _) when data.EventName == "MessageJson":
                voice.Logged(data, tracker.RequestOf(At(data)));
                break;
            case (EventProviders.Metrics, 4 or 6):
                voice.Measured(data);
                break;
            case ("Microsoft-DotNETCore-EventPipe", 1):
                CommandLine = $"{data.PayloadValue(0)}";
                break;
        }
    }

    private void ReadLibraryEvent(
        RequestTimeline? request,
        double atMs,
        bool begins,
        ILookup<string, string> fields,
        CallStackIndex stack
    )
    {
        string? Text(string name) => fields[name].FirstOrDefault();
        long? Whole(string name) =>
            long.TryParse(Text(name), CultureInfo.InvariantCulture, out var value) ? value : null;

        var ms = begins ? null : (double?)(Whole("Ticks") ?? 0) / TimeSpan.TicksPerMillisecond;
        var tagged = StatementTag().Match(Text("Tags") ?? "");
        var statement = (tagged.Success ? tagged.Groups[1].Value : Text("Sql")) is { } sql ? Describe(sql) : null;
        if (statement is not null)
            Database.Ran(statement.Target, ms ?? 0, Text("Tags"));
        if (request is null)
            return;

        if (statement is not null)
        {
            RequestTracker.Reported(request, atMs, IntervalKind.Querying, ms, statement, stack);
        }
        else if (Text("Host") is { } host)
        {
            RequestTracker.Reported(
                request,
                atMs,
                IntervalKind.Calling,
                ms,
                new(Redaction.Url(host, Text("Path") ?? "/")),
                stack
            );
        }
        else if (Whole("Status") is { } status)
        {
            request.Status = (int)status;
        }
        else
        {
            request.Tag ??= RequestTag.From(Text("Parent"));
        }
    }

    // A server runs the same few statements over and over, unless it writes literals into them.
    private Subject Describe(string sql)
    {
        if (_statements.Count == MostStatements)
            _statements.Clear();
        return CollectionsMarshal.GetValueRefOrAddDefault(_statements, sql, out _) ??= new(
            Redaction.Sql(sql),
            Redaction.SqlShape(sql)
        );
    }

    [GeneratedRegex("(?:Start|Executing|Before)$")]
    private static partial Regex BeginningEvent();

    // An activity's tags arrive as "[key, value],[key, value]". OpenTelemetry has had two names for the statement.
    [GeneratedRegex(@"\[db\.(?:query\.text|statement), (.*?)\](?:,\[[a-z_.]+, |$)", RegexOptions.Singleline)]
    private static partial Regex StatementTag();
}
