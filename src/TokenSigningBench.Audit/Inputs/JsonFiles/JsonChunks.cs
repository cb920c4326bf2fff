using System.Buffers;
using System.Text;
using System.Text.Json;
using TokenSigningBench.Common.Text;

namespace TokenSigningBench.Audit.Inputs.JsonFiles;

/// <summary>
/// Streams JSON of any size as values that fit in memory. An array that is too large is given item by item. An object
/// that is too large is given last, without the members that were themselves too large.
/// JsonSerializer.DeserializeAsyncEnumerable streams only an array at the top, and a realm's users are inside an
/// object.
/// </summary>
public sealed class JsonChunks(Action<JsonElement, string?> visit)
{
    public static readonly JsonReaderOptions Lenient = new()
    {
        CommentHandling = JsonCommentHandling.Skip,
        AllowTrailingCommas = true,
        AllowMultipleValues = true,
        MaxDepth = Limits.JsonDepth,
    };

    private readonly Stack<Container> _open = [];
    private JsonReaderState _state = new(Lenient);
    private byte[] _memberName = [];

    /// <summary>
    /// Visits each value, with the name of the array that it is an item of. The value is valid only during the call.
    /// </summary>
    public static void Read(TextReader text, Action<JsonElement, string?> visit) =>
        Read(text, visit, isTolerant: false);

    /// <summary>
    /// The same for a recording, of which a part is of use. A string past the limit, such as a page in a HAR, is read
    /// as empty.
    /// </summary>
    /// <returns>
    /// Whether it was whole. An object that is cut off is left out, but for the items of its last array.
    /// </returns>
    public static bool ReadWhatIsThere(TextReader text, Action<JsonElement, string?> visit) =>
        Read(text, visit, isTolerant: true);

    public static InputException CutOff() => new("It is cut off: the JSON ends early. Export or copy it again, whole.");

    private static bool Read(TextReader text, Action<JsonElement, string?> visit, bool isTolerant)
    {
        var chunks = new JsonChunks(visit);
        var encoder = Encoding.UTF8.GetEncoder();
        var characters = new char[4096];
        var block = new byte[Limits.ItemBytes + Encoding.UTF8.GetMaxByteCount(characters.Length)];
        var (length, isLast) = (0, false);
        while (!isLast)
        {
            var count = text.Read(characters);
            isLast = count == 0;
            length += encoder.GetBytes(characters.AsSpan(0, count), block.AsSpan(length), flush: isLast);

            // A line's end inside a string that was cut off is no damage.
            length = isLast ? block.AsSpan(0, length).TrimEnd("\r\n"u8).Length : length;
            var isDone = false;
            while (!isDone && (length >= Limits.ItemBytes || isLast))
            {
                var consumed = chunks.Consume(block.AsMemory(0, length), isLast && !isTolerant);
                if (consumed == 0 && !isLast)
                    length = isTolerant ? DropText(block.AsSpan(0, length), text) : throw TooLarge();

                length -= consumed;
                block.AsSpan(consumed, length).CopyTo(block);
                isDone = isLast && (consumed == 0 || !isTolerant);
            }
        }

        return chunks._open.Count == 0;
    }

    private static InputException TooLarge() =>
        new($"It has a JSON value larger than {Format.Bytes(Limits.ItemBytes)}, which is the limit.");

    // The block begins with a string that does not end in it. Reads on to its end, and leaves it empty.
    private static int DropText(Span<byte> block, TextReader text)
    {
        var opening = block.IndexOf((byte)'"');
        var isEscaped = (block.Length - block.TrimEnd((byte)'\\').Length) % 2 == 1;
        for (var letter = text.Read(); letter >= 0 && (letter != '"' || isEscaped); letter = text.Read())
            isEscaped = letter == '\\' && !isEscaped;
        block[(opening >= 0 && opening + 1 < block.Length ? opening : throw TooLarge()) + 1] = (byte)'"';
        return opening + 2;
    }

    /// <summary>Our own words, as the parser's quote the input.</summary>
    public static InputException Explain(JsonException error, ReadOnlySpan<byte> utf8, JsonReaderState stateBefore)
    {
        try
        {
            // If it would be good JSON with more to follow, it is only cut off.
            var reader = new Utf8JsonReader(utf8.TrimEnd("\r\n"u8), isFinalBlock: false, stateBefore);
            while (reader.Read()) { }

            return CutOff();
        }
        catch (JsonException)
        {
            return error.Message.Contains("depth", StringComparison.Ordinal)
                ? new($"Its JSON is nested deeper than {Limits.JsonDepth}, which is the limit.")
                : new($"It is damaged: line {error.LineNumber + 1} is not valid JSON.");
        }
    }

    /// <summary>Returns how many of the block's bytes it is done with.</summary>
    private int Consume(ReadOnlyMemory<byte> block, bool isLast)
    {
        var reader = new Utf8JsonReader(block.Span, isLast, _state);
        try
        {
            for (var before = reader; reader.Read(); before = reader)
            {
                var start = (int)reader.TokenStartIndex;
                if (reader.TokenType == JsonTokenType.PropertyName)
                    _memberName = reader.ValueSpan.ToArray();
                else if (reader.TokenType is JsonTokenType.EndObject or JsonTokenType.EndArray)
                    Flush(_open.Pop());
                else if (reader.TrySkip())
                    Take(block[start..(int)reader.BytesConsumed]);
                else if (before.BytesConsumed == 0)
                    Enter(isObject: reader.TokenType == JsonTokenType.StartObject);
                else
                    return Pause(before); // The value may fit in a block that starts with it.
            }

            return Pause(reader);
        }
        catch (JsonException error)
        {
            throw Explain(error, block.Span, _state);
        }
    }

    private int Pause(Utf8JsonReader reader)
    {
        _state = reader.CurrentState;
        return (int)reader.BytesConsumed;
    }

    private void Enter(bool isObject)
    {
        var name =
            _open.TryPeek(out var parent) && parent.Members is null
                ? parent.Name
                : Encoding.UTF8.GetString(_memberName);
        _open.Push(new(name, isObject ? new() : null));
    }

    private void Take(ReadOnlyMemory<byte> value)
    {
        if (!_open.TryPeek(out var parent) || parent.Members is not { } members)
        {
            Visit(value, parent?.Name);
            return;
        }

        members.Write([(byte)(members.WrittenCount == 0 ? '{' : ','), (byte)'"', .. _memberName, .. "\":"u8]);
        members.Write(value.Span);
        if (members.WrittenCount > 8 * Limits.ItemBytes)
            Flush(parent);
    }

    private void Flush(Container container)
    {
        if (container.Members is not { WrittenCount: > 0 } members)
            return;

        members.Write("}"u8);
        Visit(members.WrittenMemory, container.Name);
        members.ResetWrittenCount();
    }

    private void Visit(ReadOnlyMemory<byte> value, string? array)
    {
        using var document = JsonDocument.Parse(
            value,
            new() { CommentHandling = Lenient.CommentHandling, AllowTrailingCommas = true }
        );
        visit(document.RootElement, array);
    }

    /// <param name="Members">An object's small members so far; null for an array.</param>
    private sealed record Container(string Name, ArrayBufferWriter<byte>? Members);
}
