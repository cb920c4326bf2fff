using System.Buffers;
using System.Globalization;
using System.Text.RegularExpressions;
using TokenSigningBench.Core.Diagnostics.Model;
using TokenSigningBench.Core.Diagnostics.Reading.Stacks;

namespace TokenSigningBench.Core.Diagnostics.Reading.Logs;

/// <summary>The exception in one entry of a log.</summary>
/// <param name="Known">Null if we do not know it.</param>
/// <param name="Place">The application's nearest frame, or failing that the server's.</param>
internal sealed partial record LoggedException(KnownException? Known, string? Type, string? Place)
{
    public const string NoType = "A stack with no type";

    // The word before each frame, in the languages that .NET Framework is translated into.
    private const string FrameWords = "at|bei|à|en|em|in|w|v|konum:|в|在|場所|위치:";

    private static readonly SearchValues<string> Signs = SearchValues.Create(
        [
            "Exception",
            "\tat ",
            .. FrameWords.Split('|').Select(word => $"  {word} "),
            "ARJUNA012117",
            "pooled connections",
            "imeout expired",
            "Error: ",
            "IDX1",
            "IDX2",
            "ISPN000",
            "been blocked for",
            "Error unprotecting",
            "Keyset does",
            "key ring",
            "cache lock",
            "cquisition timeout",
            "from the pool",
            "pool has been",
            "Timeout performing",
            "Timeout awaiting",
            "Timeout Expired",
            "HttpClient.Timeout",
            "certificates must be",
            "A network-related",
        ],
        StringComparison.Ordinal
    );

    /// <summary>The wait that it ends, with the time that its message gives or 0.</summary>
    public Span? Span { get; private init; }

    public int? PoolSize { get; private init; }

    public static bool MayBeIn(string text) => text.AsSpan().ContainsAny(Signs);

    public static LoggedException? In(string text)
    {
        var frames = FrameLine()
            .Matches(text)
            .Select(line => line.Groups[1].Value)
            .Select(method => Frame.Of(method, OwnerOf(method), ""))
            .ToList();
        var stack = StackFacts.Of(frames.Where(frame => !frame.Marks.HasFlag(Marks.Resumed)));
        var client = stack.Library?.Work is { Kind: SpanKind.OutgoingCall } work ? work.Detail : null;
        var candidates = KnownKeyErrors
            .All.Concat(KnownWaits.All)
            .Concat(client is not null || stack.Has(Marks.Http) ? [KnownWaits.InKnownClient] : []);
        var (known, found) = candidates.Select(each => (each, each.Regex.Match(text).Groups)).FirstOrDefault(pair => Holds(pair.Groups));
        var type =
            TypeName().Match(text) is { Success: true } named ? named.Groups[1].Value
            : frames.Count > 1 ? NoType
            : null;
        var read = new LoggedException(known, type, stack.OwnMethod ?? stack.HostMethod);
        if (known?.Kind is not { } kind)
            return known is null && type is null ? null : read;

        // A socket's error beneath a client of Redis, LDAP or mail is that service's.
        var detail =
            kind is SpanKind.Network or SpanKind.OutgoingCall && known.Detail != Details.Dns ? client ?? known.Detail : known.Detail;
        var target = found["place"].Success ? found["place"].Value : Spans.Target(found["url"].Value);
        var isService = detail is not (null or Details.Dns or Details.Tls or Details.Connecting);
        var ms = Number(found["ms"]) ?? 1000 * Number(found["s"]) ?? 0;
        return read with
        {
            Span = new(
                client is not null && detail == client ? SpanKind.OutgoingCall : kind,
                0,
                ms,
                target ?? (isService ? detail : null),
                read.Place
            )
            {
                Detail = detail,
                HasFailed = true,
            },
            PoolSize = (int?)Number(found["size"]),
        };
    }

    // A Java package begins with its owner's domain, backwards.
    private static string OwnerOf(string method) => method.Split('.') is ["com", var company, ..] ? company : method.Split('.')[0];

    private static bool Holds(GroupCollection found) => found[0].Success && !(Number(found["busy"]) <= Number(found["min"]));

    private static double? Number(Group group) =>
        double.TryParse(group.Value.Replace(',', '.'), CultureInfo.InvariantCulture, out var value) && value < 1e9 ? value : null;

    // Java puts its module before the class. An error page puts no word before a frame, and Application Insights a space after it.
    [GeneratedRegex(
        $@"(?:(?<![\w.])(?:{FrameWords}) (?:[\w.@-]+/+)?|^\x20*(?=[A-Z]))([A-Za-z_]\w*\.[\w.`<>+$|\[\],]{{1,300}})\x20?\(",
        RegexOptions.Multiline
    )]
    private static partial Regex FrameLine();

    // A logger's category, such as ExceptionHandlerMiddleware, does not end as a type does. An error page leaves out the namespace.
    [GeneratedRegex(
        @"(?<![\w.])((?:[A-Za-z]\w{0,60}[.+]){1,9}\w{0,60}(?:Exception|Error)|(?!Inner|Unhandled)[A-Z]\w{1,60}Exception)(?:`\d\[[^]]*\])?(?: \([\w ,]+\))?(?::|\r?\n\s*at |(?<=type: \S+)\s)"
    )]
    private static partial Regex TypeName();
}
