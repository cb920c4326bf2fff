using System.Globalization;
using System.Text.RegularExpressions;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Diagnostics.Model;

namespace TokenSigningBench.Diagnostics.Reading.Exports;

/// <summary>
/// A request, a dependency, an exception or a logged message of Application Insights, in its classic or its Log
/// Analytics spelling. The columns are from app/data-model-complete.md of MicrosoftDocs/azure-monitor-docs.
/// </summary>
internal sealed partial class InsightsRow(IEnumerable<(string Column, string Value)> cells)
{
    private static readonly DateTimeFormatInfo DayFirst = new() { ShortDatePattern = "dd/MM/yyyy" };

    private readonly Attributes _cells = cells.Aggregate(
        new Attributes(),
        (all, cell) => all.With(cell.Column, cell.Value)
    );

    /// <summary>A log's own properties may have one of these names, but not all.</summary>
    public static bool AreItsColumns(HashSet<string> names) =>
        (
            names.Contains("operation_Id")
            && names.Overlaps(["resultCode", "problemId", "outerMessage", "severityLevel", "target"])
        )
        || (
            names.Contains("OperationId")
            && names.Overlaps(["TimeGenerated", "ItemCount"])
            && names.Overlaps(["DurationMs", "ProblemId", "ExceptionType", "SeverityLevel"])
        );

    /// <summary>Null for a row that lacks too much.</summary>
    public ExportedSpan? ToSpan()
    {
        if (Start() is not { } start)
            return null;

        // A union of tables may have rows with no id, and those are told apart by all that they hold.
        var id =
            _cells.Find("id", "Id")
            ?? _cells
                .Names.Aggregate(0, (hash, name) => HashCode.Combine(hash, _cells.Find(name)))
                .ToString(CultureInfo.InvariantCulture);
        var hasTime =
            double.TryParse(
                _cells.Find("duration", "DurationMs"),
                NumberStyles.Float,
                CultureInfo.InvariantCulture,
                out var ms
            ) && ms is >= 0 and < 1e9;
        var span = new ExportedSpan(
            _cells.Find("operation_Id", "OperationId") ?? id,
            id,
            _cells.Find("operation_ParentId", "ParentId"),
            start,
            hasTime ? ms : null
        );
        return Table() switch
        {
            "request" or "AppRequests" => AsRequest(span),
            "dependency" or "AppDependencies" => AsDependency(span),
            "exception" or "AppExceptions" => span with { Ms = 0, Events = [Thrown()] },
            "trace" or "AppTraces" => span with { Ms = 0, Events = [Logged()] },
            _ => span with { Ms = 0 },
        };
    }

    private string Table() =>
        _cells.Find("itemType", "Type")
        ?? (
            _cells.Find("problemId", "ProblemId", "outerType", "outerMessage", "ExceptionType") is not null
                ? "exception"
            : _cells.Find("severityLevel", "SeverityLevel") is not null ? "trace"
            : _cells.Find("type", "DependencyType", "target", "Target") is not null ? "dependency"
            : "request"
        );

    // The portal writes a time as its user's language does.
    private DateTimeOffset? Start()
    {
        var text = _cells.Find("timestamp", "TimeGenerated", "time");
        DateTimeOffset? In(DateTimeFormatInfo order) =>
            DateTimeOffset.TryParse(text, order, DateTimeStyles.AssumeUniversal, out var start) ? start : null;

        return text?.EndsWith('M') == true
            ? In(DateTimeFormatInfo.InvariantInfo) ?? In(DayFirst)
            : In(DayFirst) ?? In(DateTimeFormatInfo.InvariantInfo);
    }

    private ExportedSpan? AsRequest(ExportedSpan span)
    {
        var named = RequestName().Match(_cells.Find("name", "Name") ?? "");
        var url = _cells.Find("url", "Url");
        if (!named.Success)
            return url is null ? span : null;

        var hasFailed = "false".Equals(_cells.Find("success", "Success"), StringComparison.OrdinalIgnoreCase);
        var attributes = new Attributes()
            .With("http.method", named.Groups["method"].Value)
            .With("url.full", url)
            .With("url.path", url is null ? $"/{named.Groups["route"].Value}" : null)
            .With("http.status_code", _cells.Find("resultCode", "ResultCode"))
            .With(ExportedSpan.StatusTag, hasFailed ? ExportedSpan.ErrorStatus : null)
            .With("grant_type", Property("grant_type"))
            .With("user.id", _cells.Find("user_AuthenticatedId", "UserAuthenticatedId"));
        var described = span.Describe("", "server", attributes);
        var isSampled =
            int.TryParse(_cells.Find("itemCount", "ItemCount"), CultureInfo.InvariantCulture, out var count)
            && count > 1;
        return described with { Received = described.Received! with { Weight = isSampled ? count : 1 } };
    }

    private ExportedSpan AsDependency(ExportedSpan span)
    {
        var type = _cells.Find("type", "DependencyType")?.ToLowerInvariant() ?? "";
        var (data, target) = (_cells.Find("data", "Data"), _cells.Find("target", "Target"));
        var attributes = new Attributes().With("grant_type", Property("grant_type"));

        // Unless it is told to collect statements, the SDK gives the server and the database in their place.
        if (Database().IsMatch(type))
            attributes.With("db.system", type).With("db.statement", data == target ? null : data);
        else
            attributes.With("url.full", data).With("server.address", target?.Split('|')[0].Trim());

        return span.Describe(
            _cells.Find("name", "Name") ?? "",
            type.StartsWith("inproc", StringComparison.Ordinal) ? null : "client",
            attributes
        );
    }

    private SpanEvent Logged()
    {
        var level = _cells.Find("severityLevel", "SeverityLevel") switch
        {
            "2" or "Warning" => Level.Warning,
            "3" or "4" or "Error" or "Critical" => Level.Error,
            _ => Level.Information,
        };
        return new(level, Property("CategoryName"), _cells.Find("message", "Message") ?? "");
    }

    // It is put together as .NET prints it: the outermost exception first, and the innermost one's frames first.
    private SpanEvent Thrown()
    {
        var details = JsonMembers.ParseOrNothing(_cells.Find("details", "Details") ?? "").Items().ToList();
        var heads = details.ConvertAll(each => $"{each.Text("type")}: {each.Text("message")}");
        if (heads.Count == 0)
        {
            heads.Add(
                $"{_cells.Find("outerType", "OuterType", "type", "ExceptionType")}: "
                    + $"{_cells.Find("outerMessage", "OuterMessage")}"
            );
            if (_cells.Find("innermostType", "InnermostType") is { } innermost)
                heads.Add($"{innermost}: {_cells.Find("innermostMessage", "InnermostMessage")}");
        }

        var frames = Enumerable
            .Reverse(details)
            .SelectMany(each => each.Member("parsedStack").Items())
            .Select(frame => frame.Text("method"));
        var stack = frames
            .DefaultIfEmpty(_cells.Find("method", "Method"))
            .OfType<string>()
            .Select(method => $"\n   at {method}()");
        var message = Property("FormattedMessage") ?? Property("OriginalFormat");
        var text = $"{message}\n{string.Join("\n ---> ", heads)}{string.Concat(stack)}";
        return new(Level.Error, Property("CategoryName"), text.TrimStart());
    }

    private string? Property(string name) =>
        _cells.Find("customDimensions", "Properties") is { } json && json.Contains(name, StringComparison.Ordinal)
            ? JsonMembers.ParseOrNothing(json).Text(name)
            : null;

    [GeneratedRegex(@"^(?<method>[A-Z]{3,7})(?: /?(?<route>\S*)|\z)")]
    private static partial Regex RequestName();

    [GeneratedRegex("sql|^(?:oracle|mariadb|db2|mongodb|redis|memcached|valkey)$")]
    private static partial Regex Database();
}
