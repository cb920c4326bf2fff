using System.Text.RegularExpressions;

namespace TokenSigningBench.Diagnostics.Reading.Stacks;

/// <summary>Reads the frames of a stack as .NET and Java print it.</summary>
internal sealed partial class PrintedStack
{
    /// <summary>The word before each frame, in the languages that .NET Framework is translated into.</summary>
    public const string FrameWords = "at|bei|à|en|em|in|w|v|konum:|в|在|場所|위치:";

    private const int MostRemembered = 5000;

    // A failing server prints the same frames over and over, and reading one is slow.
    private readonly Dictionary<string, Frame> _frames = [];

    /// <summary>The top first.</summary>
    public List<Frame> In(string text) => [.. FrameLine().Matches(text).Select(line => Of(line.Groups[1].Value))];

    public Frame Of(string method)
    {
        if (_frames.Count == MostRemembered)
            _frames.Clear();

        return _frames.TryGetValue(method, out var frame)
            ? frame
            : _frames[method] = Frame.Of(method, OwnerOf(method), "");
    }

    /// <summary>Where the first frame begins, or the text's end.</summary>
    public static int Start(string text, int from) =>
        FrameLine().Match(text, from) is { Success: true } frame ? frame.Index : text.Length;

    // A Java package begins with its owner's domain, backwards.
    private static string OwnerOf(string method) =>
        method.Split('.') is ["com", var company, ..] ? company : method.Split('.')[0];

    // Java puts its module before the class. An error page puts no word before a frame, and Application Insights a
    // space after it.
    [GeneratedRegex(
        $@"(?:(?<![\w.])(?:{FrameWords}) (?:[\w.@+-]+/+)?|^\x20*(?=[A-Z]))([A-Za-z_]\w*\.[\w.`<>+$|\[\],]{{1,300}})\x20?\(",
        RegexOptions.Multiline
    )]
    private static partial Regex FrameLine();
}
