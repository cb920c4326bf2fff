using System.Diagnostics.Tracing;
using Microsoft.Diagnostics.NETCore.Client;

namespace TokenSigningBench.Diagnostics.Reading.DotNet;

/// <summary>The events that we ask a process for. Each has a use in <see cref="EventReader"/>.</summary>
internal static class EventProviders
{
    public const string Samples = "Microsoft-DotNETCore-SampleProfiler";
    public const string Runtime = "Microsoft-Windows-DotNETRuntime";
    public const string Hosting = "Microsoft.AspNetCore.Hosting";
    public const string Tasks = "System.Threading.Tasks.TplEventSource";
    public const string Pool = "System.Diagnostics.Eventing.FrameworkEventSource";
    public const string Libraries = "Microsoft-Diagnostics-DiagnosticSource";
    public const string Logging = "Microsoft-Extensions-Logging";
    public const string Metrics = "System.Diagnostics.Metrics";

    // The ids of HostingEventSource's events.
    public const int RequestStart = 3;
    public const int RequestStop = 4;
    public const int UnhandledException = 5;

    private const string Request = "Microsoft.AspNetCore/Microsoft.AspNetCore.Hosting.HttpRequestIn";
    private const string EfCore =
        "Microsoft.EntityFrameworkCore/Microsoft.EntityFrameworkCore.Database.Command.Command";
    private const string Call = "HttpHandlerDiagnosticListener/System.Net.Http.HttpRequestOut";
    private const string SqlClient = "SqlClientDiagnosticListener/Microsoft.Data.SqlClient.WriteCommand";

    // Identity says why it refused somebody only at the debug level, and antiforgery and the remote handlers as
    // information.
    private const string Loggers =
        "*:Warning;Microsoft.AspNetCore.Identity:Debug;Microsoft.AspNetCore.Authentication:Information;"
        + "Microsoft.AspNetCore.Antiforgery:Information;Microsoft.AspNetCore.Mvc.ViewFeatures.Filters:Information";

    // The last is the monitoring keyword, which reports each throw without its catch and finally blocks.
    private const long CollectionsLocksAndThrows = 0x1 | 0x4000 | 0x2_0000_0000;

    // From .NET 9 on, and only at the verbose level.
    private const long BlockedThreads = 0x400_0000_0000;

    // Waits; an id that flows with each request; and an event whenever a thread takes up or leaves such an id.
    private const long WaitsAndFlow = 0x2 | Flow | 0x40000;
    private const long Flow = 0x80;
    private const long WorkItems = 0x2;
    private const long MessagesAsJson = 0x8;
    private const long MetricValues = 0x2;

    // Without the last flag, the source would add its own list of events.
    private const long OnlyChosenEvents = 0x2 | 0x800;

    // A leading dash leaves out every property that is not named, so query strings and parameter values never leave the
    // process. ASP.NET Core reports a request's stop only if its bare name and its start are asked for too. "Record"
    // fills activities in without marking them as sampled, so the application's own exporter sends no more than before.
    private static readonly string[] OfRequests =
    [
        Request,
        $"{Request}.Start:-Parent=*Activity.ParentId",
        $"{Request}.Stop:-Status=Response.StatusCode",
    ];

    private static readonly string[] Chosen =
    [
        .. OfRequests,
        $"{EfCore}Executing:-Sql=Command.CommandText",
        $"{EfCore}Executed:-Sql=Command.CommandText;Ticks=Duration.Ticks",
        $"{EfCore}Error:-Sql=Command.CommandText;Ticks=Duration.Ticks",
        $"{EfCore}Canceled:-Sql=Command.CommandText;Ticks=Duration.Ticks",
        $"{Call}.Start:-Host=Request.RequestUri.Authority;Path=Request.RequestUri.AbsolutePath",
        $"{Call}.Stop:-Host=Request.RequestUri.Authority;Path=Request.RequestUri.AbsolutePath",
        $"{SqlClient}Before:-Sql=Command.CommandText",
        $"{SqlClient}After:-Sql=Command.CommandText",
        $"{SqlClient}Error:-Sql=Command.CommandText",
        "[AS]Npgsql/Stop-Record:-Tags=Tags.*Enumerate;Ticks=Duration.Ticks",
        "[AS]MySqlConnector/Stop-Record:-Tags=Tags.*Enumerate;Ticks=Duration.Ticks",
    ];

    public static IReadOnlyList<EventPipeProvider> All { get; } =
    [
        new(Samples, EventLevel.Informational, 0),
        new(Runtime, EventLevel.Informational, CollectionsLocksAndThrows),
        new(Hosting, EventLevel.Informational, 0),
        new(Tasks, EventLevel.Verbose, WaitsAndFlow),
        new(Pool, EventLevel.Verbose, WorkItems),
        FromLibraries(Chosen),
        new(
            Logging,
            EventLevel.Informational,
            MessagesAsJson,
            new Dictionary<string, string> { ["FilterSpecs"] = Loggers }
        ),
        // A process has one metrics session, which tools can share if they ask with the same settings. These are
        // dotnet-counters'.
        new(
            Metrics,
            EventLevel.Informational,
            MetricValues,
            new Dictionary<string, string>
            {
                ["SessionId"] = "SHARED",
                ["ClientId"] = "tsb",
                ["Metrics"] = "Microsoft.AspNetCore.Identity",
                ["RefreshInterval"] = "1",
                ["MaxTimeSeries"] = "1000",
                ["MaxHistograms"] = "10",
            }
        ),
    ];

    /// <summary>Only each request's status.</summary>
    public static IReadOnlyList<EventPipeProvider> Statuses { get; } = [FromLibraries(OfRequests)];

    /// <summary>Only each request's start, stop and unhandled exception, with the id that ties them together.</summary>
    public static IReadOnlyList<EventPipeProvider> Light { get; } =
    [new(Hosting, EventLevel.Informational, 0), new(Tasks, EventLevel.Informational, Flow)];

    /// <summary>For a process with so many threads that sampling them would be its slowest work.</summary>
    public static IReadOnlyList<EventPipeProvider> Unsampled { get; } =
    [
        new(Runtime, EventLevel.Verbose, CollectionsLocksAndThrows | BlockedThreads),
        .. All.Where(provider => provider.Name is not (Samples or Runtime)),
    ];

    /// <summary>Only samples, which such a process has switched on for moments.</summary>
    public static IReadOnlyList<EventPipeProvider> Burst { get; } = [new(Samples, EventLevel.Informational, 0)];

    /// <summary>The same as <see cref="All"/>, as the value of dotnet-trace's <c>--providers</c>.</summary>
    public static string ForDotnetTrace => string.Join(',', All.Select(InWords));

    private static EventPipeProvider FromLibraries(string[] events) =>
        new(
            Libraries,
            EventLevel.Informational,
            OnlyChosenEvents,
            new Dictionary<string, string> { ["FilterAndPayloadSpecs"] = string.Join('\n', events) }
        );

    private static string InWords(EventPipeProvider provider)
    {
        var arguments =
            provider.Arguments?.Select(pair => $"{pair.Key}=\"{pair.Value.ReplaceLineEndings(@"\n")}\"") ?? [];
        var events = $"{provider.Name}:0x{provider.Keywords:x}:{(int)provider.EventLevel}";
        return $"{events}:{string.Join(';', arguments)}".TrimEnd(':');
    }
}
