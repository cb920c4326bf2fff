using System.Buffers;
using System.Text.Json;
using TokenSigningBench.Core.Text;

namespace TokenSigningBench.Core.Inputs.JsonFiles;

/// <summary>
/// Streams JSON of any size as values that fit in memory. An array that is too large is given item by item.
/// An object that is too large is given last, without the members that were themselves too large.
/// </summary>
public sealed class JsonChunks
{
    internal static readonly JsonReaderOptions Lenient = new()
    {
        CommentHandling = JsonCommentHandling.Skip,
        AllowTrailingCommas = true,
        AllowMultipleValues = true,
        MaxDepth = Limits.JsonDepth,
    };

    private static readonly JsonDocumentOptions LenientDocument = new()
    {
        CommentHandling = JsonCommentHandling.Skip,
        AllowTrailingCommas = true,
        MaxDepth = Limits.JsonDepth,
    };

    private readonly Stack<Container> _open = [];
    private readonly Action<JsonElement, string?> _visit;
    private byte[] _memberName = [];

    private JsonChunks(Action<JsonElement, string?> visit) => _visit = visit;

    /// <param name="visit">
    /// Gets each value, and the name of the array that it is an item of. The value is valid only during the call.
    /// </param>
    public static void Read(Stream stream, Action<JsonElement, string?> visit)
    {
        var chunks = new JsonChunks(visit);
        var buffer = ArrayPool<byte>.Shared.Rent(Limits.ItemBytes);
        var (state, length, isLast) = (new JsonReaderState(Lenient), 0, false);
        try
        {
            while (!isLast)
            {
                length += stream.ReadAtLeast(buffer.AsSpan(length), buffer.Length - length, throwOnEndOfStream: false);
                isLast = length < buffer.Length;
                var consumed = chunks.Consume(buffer.AsMemory(0, length), isLast, ref state);
                if (consumed == 0 && !isLast)
                    throw new InputException($"It has a JSON value larger than {Format.Bytes(Limits.ItemBytes)}, which is the limit.");
                buffer.AsSpan(consumed, length -= consumed).CopyTo(buffer);
            }
        }
        catch (JsonException error)
        {
            throw Explain(error, isLast && IsOnlyIncomplete(buffer.AsSpan(0, length), state));
        }
        finally
        {
            ArrayPool<byte>.Shared.Return(buffer);
        }
    }

    internal static JsonDocument Parse(ReadOnlyMemory<byte> utf8) => JsonDocument.Parse(utf8, LenientDocument);

    /// <summary>Our own words, as the parser's quote the input.</summary>
    internal static InputException Explain(JsonException error, bool isCutOff) =>
        new(
            isCutOff ? "It is cut off: the JSON ends early. Export or copy it again, whole."
            : error.Message.Contains("depth", StringComparison.Ordinal)
                ? $"Its JSON is nested deeper than {Limits.JsonDepth}, which is the limit."
            : $"It is damaged: line {error.LineNumber + 1} is not valid JSON."
        );

    /// <summary>Whether the bytes would be good JSON if more followed.</summary>
    internal static bool IsOnlyIncomplete(ReadOnlySpan<byte> utf8, JsonReaderState state)
    {
        try
        {
            var reader = new Utf8JsonReader(utf8.TrimEnd("\r\n"u8), isFinalBlock: false, state);
            while (reader.Read()) { }

            return true;
        }
        catch (JsonException)
        {
            return false;
        }
    }

    private int Consume(ReadOnlyMemory<byte> block, bool isLast, ref JsonReaderState state)
    {
        var reader = new Utf8JsonReader(block.Span, isLast, state);
        for (var before = reader; reader.Read(); before = reader)
        {
            var start = (int)reader.TokenStartIndex;
            if (reader.TokenType == JsonTokenType.PropertyName)
            {
                _memberName = reader.ValueSpan.ToArray();
            }
            else if (reader.TokenType is JsonTokenType.EndObject or JsonTokenType.EndArray)
            {
                Flush(_open.Pop());
            }
            else if (reader.TrySkip())
            {
                Take(block[start..(int)reader.BytesConsumed]);
            }
            else if (before.BytesConsumed > 0)
            {
                // It may fit once the buffer has been refilled from here.
                reader = before;
                break;
            }
            else
            {
                var name =
                    _open.TryPeek(out var parent) && parent.Members is null
                        ? parent.Name
                        : System.Text.Encoding.UTF8.GetString(_memberName);
                _open.Push(new(name, reader.TokenType == JsonTokenType.StartObject ? new() : null));
            }
        }

        state = reader.CurrentState;
        return (int)reader.BytesConsumed;
    }

    private void Take(ReadOnlyMemory<byte> value)
    {
        if (_open.TryPeek(out var parent) && parent.Members is { } members)
        {
            members.Write([(byte)(members.WrittenCount == 0 ? '{' : ','), (byte)'"', .. _memberName, .. "\":"u8]);
            members.Write(value.Span);
            if (members.WrittenCount > 8 * Limits.ItemBytes)
                Flush(parent);
            return;
        }

        using var document = Parse(value);
        _visit(document.RootElement, parent?.Name);
    }

    private void Flush(Container container)
    {
        if (container.Members is not { WrittenCount: > 0 } members)
            return;

        members.Write("}"u8);
        using (var document = Parse(members.WrittenMemory))
            _visit(document.RootElement, container.Name);
        members.ResetWrittenCount();
    }

    /// <param name="Members">An object's small members so far; null for an array.</param>
    private sealed record Container(string Name, ArrayBufferWriter<byte>? Members);
}
