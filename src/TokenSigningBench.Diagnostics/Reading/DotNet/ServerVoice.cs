using System.Globalization;
using Microsoft.Diagnostics.Tracing;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Diagnostics.Model;
using TokenSigningBench.Diagnostics.Privacy;

namespace TokenSigningBench.Diagnostics.Reading.DotNet;

/// <summary>
/// What a watched application says of itself: its log's messages, and Identity's metrics from .NET 10 on.
/// </summary>
internal sealed class ServerVoice(Recordings recordings)
{
    // The values of LogLevel.
    private const int Warning = 3;
    private const int MostOfRequest = 20;
    private const string SignIn = "aspnetcore.identity.sign_in.";

    private static readonly string[] RefusingResults = ["failure", "locked_out", "not_allowed"];

    private double _refusedSignIns;
    private double _refusedChecks;

    /// <summary>
    /// A sign-in includes a check unless there is no such user, and some servers only check. So it is not their sum.
    /// </summary>
    public long Refusals => (long)Math.Max(_refusedSignIns, _refusedChecks);

    /// <param name="data">LoggingEventSource's MessageJson.</param>
    public void Logged(TraceEvent data, RequestTimeline? request)
    {
        var level = Convert.ToInt32(data.PayloadByName("Level"), CultureInfo.InvariantCulture) switch
        {
            > Warning => Level.Error,
            Warning => Level.Warning,
            _ => Level.Information,
        };
        var exception = JsonMembers.ParseOrNothing($"{data.PayloadByName("ExceptionJson")}").Text("VerboseMessage");
        Hear(
            level,
            $"{data.PayloadByName("LoggerName")}",
            $"{data.PayloadByName("FormattedMessage")}\n{exception}",
            data.TimeStamp,
            request
        );
    }

    /// <param name="data">
    /// MetricsEventSource's value of one instrument, with one set of tags, in the last second.
    /// </param>
    public void Measured(TraceEvent data)
    {
        double Number(string field) =>
            double.TryParse($"{data.PayloadByName(field)}", CultureInfo.InvariantCulture, out var value) ? value : 0;

        var tags = $"{data.PayloadByName("tags")}".Split(',');
        if (!RefusingResults.Any(result => tags.Contains($"{SignIn}result={result}")))
            return;

        var instrument = $"{data.PayloadByName("instrumentName")}";
        _refusedSignIns +=
            instrument == $"{SignIn}authenticate.duration" && tags.Contains($"{SignIn}type=password")
                ? Number("count")
                : 0;
        _refusedChecks += instrument == $"{SignIn}check_password_attempts" ? Number("rate") : 0;
    }

    /// <summary>
    /// An application that logs elsewhere, or not at all, has still thrown what ended a request that failed.
    /// </summary>
    public void Failed(RequestTimeline request, DateTimeOffset at)
    {
        if (request.LatestException is { } text && !request.Messages.Exists(message => message.Exception is not null))
            Hear(Level.Error, null, text, at, request);
    }

    private void Hear(Level level, string? source, string text, DateTimeOffset at, RequestTimeline? request)
    {
        recordings.Users.Add(UserNames.In(text));
        if (recordings.Hear(level, source, text.TrimEnd(), at) is not { } message || request is null)
            return;

        recordings.Messages.Tie([message]);
        if (request.Messages.Count < MostOfRequest)
            request.Messages.Add(message);
    }
}
