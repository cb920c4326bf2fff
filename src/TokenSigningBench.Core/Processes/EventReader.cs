using System.Globalization;
using System.Runtime.InteropServices;
using System.Text.RegularExpressions;
using Microsoft.Diagnostics.Tracing;
using Microsoft.Diagnostics.Tracing.Etlx;
using Microsoft.Diagnostics.Tracing.EventPipe;
using Microsoft.Diagnostics.Tracing.Parsers.Clr;
using TokenSigningBench.Core.Traces;

namespace TokenSigningBench.Core.Processes;

/// <summary>Passes the events of <see cref="EventProviders"/> to a <see cref="Recorder"/>, from a live session or from a file.</summary>
internal sealed partial class EventReader(Recorder recorder)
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
    public bool HeardEveryProvider => _unheard.Count == 0 && recorder.LastSampleMs > 0;

    /// <summary>It names the entry assembly. It may hold secrets, and is never shown.</summary>
    public string CommandLine { get; private set; } = "";

    /// <summary>The runtime has listed its methods, which it does last.</summary>
    public bool SawRundown { get; private set; }

    public InlinedMethods Inlined { get; } = new();

    /// <param name="described">Where event sources' events have their fields. For a live session it hears each one just after <paramref name="source"/>.</param>
    public void Subscribe(TraceLogEventSource source, TraceEventDispatcher described)
    {
        var stack = CallStackIndex.Invalid;
        described.Dynamic.All += _ => { };
        source.AllEvents += data => stack = data.CallStackIndex();
        described.AllEvents += data => Read(data, stack);
        new SampleProfilerTraceEventParser(source).ThreadSample += data => recorder.Sampled(At(data), data.CallStackIndex());
        new ClrRundownTraceEventParser(source).MethodDCStopComplete += _ => SawRundown = true;
        var listed = new ClrRundownTraceEventParser(described);
        listed.MethodDCStopVerbose += data => Inlined.MethodListed(data.ModuleID, data.MethodNamespace, data.MethodName);
        listed.LoaderModuleDCStop += data => Inlined.ModuleListed(data.ModuleID, AssemblyOf(data.ModuleILPath));
        source.Clr.ContentionStart += data => recorder.ContentionBegan(At(data), data.CallStackIndex());
        source.Clr.ContentionStop += data => recorder.ContentionEnded(At(data));
        source.Clr.GCTriggered += data => recorder.CollectionTriggered(data.CallStackIndex());
        source.Clr.GCRestartEEStop += data => recorder.Resumed(At(data));
        source.Clr.GCSuspendEEStart += data =>
            recorder.Suspending(At(data), toCollect: data.Reason is GCSuspendEEReason.SuspendForGC or GCSuspendEEReason.SuspendForGCPrep);
    }

    private static Moment At(TraceEvent data) => new(data.TimeStampRelativeMSec, data.ThreadID, data.ActivityID);

    // A trace may come from Windows, whose separator is an ordinary character here.
    private static string AssemblyOf(string path) => Path.GetFileNameWithoutExtension(path.Replace('\\', '/'));

    private static long Number(TraceEvent data, int index) => Convert.ToInt64(data.PayloadValue(index), CultureInfo.InvariantCulture);

    // The ids and the order of the fields are those of each event source's class in dotnet/runtime and dotnet/aspnetcore.
    private void Read(TraceEvent data, CallStackIndex stack)
    {
        var at = At(data);
        _unheard.Remove(data.ProviderName);
        switch (data.ProviderName, (int)data.ID)
        {
            case (EventProviders.Hosting, 3):
                recorder.RequestStarted(at, method: $"{data.PayloadValue(0)}", path: $"{data.PayloadValue(1)}");
                break;
            case (EventProviders.Hosting, 4):
                recorder.RequestStopped(at);
                break;
            case (EventProviders.Tasks, 10) when Number(data, 3) == AsynchronousWait:
                recorder.AwaitBegan(at, task: (int)Number(data, 2), stack);
                break;
            case (EventProviders.Tasks, 11):
                recorder.AwaitEnded(at, task: (int)Number(data, 2));
                break;
            case (EventProviders.Tasks, 25) when data.PayloadValue(0) is Guid id:
                recorder.ThreadSwitched(at, id);
                break;
            case (EventProviders.Pool, 30):
                recorder.Enqueued(at, Number(data, 0), stack);
                break;
            case (EventProviders.Pool, 31):
                recorder.Pool.Dequeue(Number(data, 0), at.Thread, at.Ms);
                break;
            case (EventProviders.Libraries, _)
                when recorder.IsRecording(at) && data.PayloadByName("Arguments") is IDictionary<string, object>[] pairs:
                ReadLibraryEvent(at, pairs.ToLookup(pair => $"{pair["Key"]}", pair => $"{pair["Value"]}"), stack);
                break;
            case ("Microsoft-DotNETCore-EventPipe", 1):
                CommandLine = $"{data.PayloadValue(0)}";
                break;
        }
    }

    private void ReadLibraryEvent(Moment at, ILookup<string, string> fields, CallStackIndex stack)
    {
        string? Text(string name) => fields[name].FirstOrDefault();
        long? Whole(string name) => long.TryParse(Text(name), CultureInfo.InvariantCulture, out var value) ? value : null;

        var ms = (Whole("Ticks") ?? 0) / (double)TimeSpan.TicksPerMillisecond;
        var tagged = StatementTag().Match(Text("Tags") ?? "");
        if ((tagged.Success ? tagged.Groups[1].Value : Text("Sql")) is { } sql)
            recorder.Finished(at, DoingKind.Querying, ms, Describe(sql), stack);
        else if (Text("Host") is { } host)
            recorder.Finished(at, DoingKind.Calling, ms, new(Redaction.Url(host, Text("Path") ?? "/")), stack);
        else if (Whole("Status") is { } status)
            recorder.RequestAnswered(at, (int)status, Text("Parent"));
    }

    // A server runs the same few statements over and over, unless it writes literals into them.
    private Subject Describe(string sql)
    {
        if (_statements.Count == MostStatements)
            _statements.Clear();
        return CollectionsMarshal.GetValueRefOrAddDefault(_statements, sql, out _) ??= new(Redaction.Sql(sql), Redaction.SqlShape(sql));
    }

    // An activity's tags arrive as "[key, value],[key, value]". OpenTelemetry has had two names for the statement.
    [GeneratedRegex(@"\[db\.(?:query\.text|statement), (.*?)\](?:,\[[a-z_.]+, |$)", RegexOptions.Singleline)]
    private static partial Regex StatementTag();
}
