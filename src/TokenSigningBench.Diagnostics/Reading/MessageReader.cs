using System.Buffers;
using System.Globalization;
using System.Text.RegularExpressions;
using TokenSigningBench.Diagnostics.Model;
using TokenSigningBench.Diagnostics.Privacy;
using TokenSigningBench.Diagnostics.Reading.Stacks;

namespace TokenSigningBench.Diagnostics.Reading;

/// <summary>Makes a message of what a server said, whether or not the catalogue has it.</summary>
/// <param name="catalogue">By default, all that we know.</param>
internal sealed partial class MessageReader(IReadOnlyList<KnownMessage>? catalogue = null)
{
    private const int MostRemembered = 500;

    // Servers state many of their reasons below the level of a warning. These words tell such a message from their
    // routine.
    private static readonly string[] Hints =
    [
        .. (
            "Exception|rror|ERROR|ailed|ailure|ejected|nvalid|enied|efused|xpired|annot "
            + "|ould not|nable to|not allowed|imeout |imed out"
        ).Split('|'),
        "\tat ",
        .. PrintedStack.FrameWords.Split('|').Select(word => $"  {word} "),
    ];

    private readonly Lazy<(IReadOnlyList<KnownMessage> Entries, SearchValues<string> Signs)> _known = new(() =>
    {
        var entries = catalogue ?? KnownMessage.All;
        return (
            entries,
            SearchValues.Create([.. Hints, .. entries.SelectMany(entry => entry.Signs)], StringComparison.Ordinal)
        );
    });

    private readonly Dictionary<(Level, string? Source, string Text), Occurrence?> _remembered = [];
    private readonly Dictionary<string, Regex> _patterns = [];
    private readonly PrintedStack _stacks = new();

    /// <summary>OAuth's <c>grant_type</c>, if the text states one.</summary>
    public static string? GrantIn(string text) =>
        text.Contains("rant", StringComparison.Ordinal) && Grant().Match(text) is { Success: true } grant
            ? grant.Groups[1].Value
            : null;

    public static bool HasException(string text) => ExceptionType().IsMatch(text);

    /// <summary>A quick look, which most of a log's lines fail.</summary>
    public bool MayTell(string text) => text.AsSpan().ContainsAny(_known.Value.Signs);

    /// <summary>Null if it tells of no trouble.</summary>
    /// <param name="text">Raw: the message, and then any exception as .NET or Java prints it.</param>
    public Occurrence? Read(Level level, string? source, string text)
    {
        if (level == Level.Information && !MayTell(text))
            return null;

        if (_remembered.Count == MostRemembered)
            _remembered.Clear();

        var key = (level, source, text);
        return _remembered.TryGetValue(key, out var read) ? read : _remembered[key] = ReadAnew(level, source, text);
    }

    private Occurrence? ReadAnew(Level level, string? source, string text)
    {
        var (known, found) = Find(text);
        var thrown = ExceptionType().Matches(text);

        // The innermost exception is the cause, unless it is another that we know by its words.
        bool HasSign(Match each) => known?.Signs.Any(text[each.Index..].Split('\n', 2)[0].Contains) == true;
        var innermost = thrown.LastOrDefault(HasSign) ?? thrown.LastOrDefault();
        var from = innermost is null ? 0 : innermost.Index + innermost.Length;
        var said = text[from..PrintedStack.Start(text, from)];
        var frames = _stacks.In(text);
        var stack = StackFacts.Of(frames.Where(frame => !frame.Marks.HasFlag(Marks.Resumed)));
        var message = new Message(
            level,
            source,
            MessageMask.Of(innermost is null ? said : said.TrimStart().Split('\n')[0])
        )
        {
            Known = known,
            Exception = innermost?.Groups[1].Value ?? (frames.Count > 1 ? nameof(Exception) : null),
            Caller = known?.Finding == true ? null : stack.OwnMethod ?? stack.HostMethod,
            Target = found["host"].Success ? found["host"].Value : Spans.Target(found["url"].Value),
        };
        return message is { Wording: "", Known: null, Exception: null }
            ? null
            : new(message, Number(found["ms"]) ?? (1000 * Number(found["s"])) ?? 0, (int?)Number(found["size"]));
    }

    private (KnownMessage? Entry, GroupCollection Found) Find(string text)
    {
        foreach (
            var entry in _known.Value.Entries.Where(entry =>
                entry.Signs.Any(sign => text.Contains(sign, StringComparison.Ordinal))
            )
        )
        {
            var pattern = entry.Pattern ?? "";
            var regex =
                _patterns.GetValueOrDefault(pattern) ?? (_patterns[pattern] = new(pattern, RegexOptions.Singleline));
            var found = regex.Match(text).Groups;
            var failsComparison = Number(found["more"]) <= Number(found["less"]);
            if (found[0].Success && !failsComparison)
                return (entry, found);
        }

        return (null, Match.Empty.Groups);
    }

    private static double? Number(Group group) =>
        double.TryParse(group.Value.Replace(',', '.'), CultureInfo.InvariantCulture, out var value) && value < 1e9
            ? value
            : null;

    [GeneratedRegex("""[Gg]rant_?[Tt]ype"?\x20?[:=]\x20?"?(?!null)([\w:-]+)""")]
    private static partial Regex Grant();

    // A logger's category, such as ExceptionHandlerMiddleware, does not end as a type does. An error page leaves out
    // the namespace. What Java suppressed came after the fault, and is not its cause.
    [GeneratedRegex(
        @"(?<![\w.]|Suppressed: )((?:[A-Za-z]\w{0,60}[.+$]){1,9}\w{0,60}(?:Exception|Error)|(?!Inner|Unhandled)[A-Z]\w{1,60}Exception)"
            + @"(?:`\d\[[^]]*\])?(?: \([\w ,]+\))?(?::|(?=\r?\n\s*at )|(?<=type: \S+)\s)"
    )]
    private static partial Regex ExceptionType();
}
