using System.Buffers;
using System.Text;
using System.Text.Json;
using TokenSigningBench.Common.Text;
using YamlDotNet.Core;
using YamlDotNet.Core.Events;

namespace TokenSigningBench.Audit.Inputs.JsonFiles;

/// <summary>
/// Writes each YAML document as a JSON value, with every scalar as a string. YamlDotNet's own conversion expands
/// aliases with no bound.
/// </summary>
internal sealed class YamlAsJson(IParser parser, ArrayBufferWriter<byte> output, Utf8JsonWriter json)
{
    private const string MergeKey = "<<";

    private readonly Dictionary<AnchorName, Range> _anchors = [];
    private long _expandedBytes;

    public static byte[] Convert(TextReader yaml)
    {
        var output = new ArrayBufferWriter<byte>();
        using var json = new Utf8JsonWriter(output);
        var parser = new Parser(yaml);
        try
        {
            new YamlAsJson(parser, output, json).WriteDocuments();
            return output.WrittenSpan.ToArray();
        }
        catch (Exception error) when (error is YamlException or InvalidOperationException or ArgumentException)
        {
            // The parser's own words quote the input.
            var line = (error as YamlException)?.Start.Line ?? parser.Current?.End.Line;
            throw new InputException(
                $"It is damaged: line {line} is not valid YAML. If it is a template, give what it renders to."
            );
        }
    }

    private void WriteDocuments()
    {
        parser.Consume<StreamStart>();
        while (parser.TryConsume<DocumentStart>(out _))
        {
            WriteNode();
            parser.Consume<DocumentEnd>();
            json.Flush();
            json.Reset();
            output.Write("\n"u8);
        }
    }

    private void WriteNode()
    {
        if (parser.TryConsume<AnchorAlias>(out var alias))
        {
            json.WriteRawValue(Expand(alias), skipInputValidation: true);
            return;
        }

        var node = parser.Consume<NodeEvent>();
        if (node is not Scalar && json.CurrentDepth == Limits.JsonDepth)
            throw new InputException($"Its YAML is nested deeper than {Limits.JsonDepth}, which is the limit.");

        var start = Position();
        if (node is Scalar scalar)
            json.WriteStringValue(Text(scalar));
        else if (node is SequenceStart)
            WriteSequence();
        else
            WriteMapping();
        if (!node.Anchor.IsEmpty)
            _anchors[node.Anchor] = start..Position();
    }

    private void WriteSequence()
    {
        json.WriteStartArray();
        while (!parser.TryConsume<SequenceEnd>(out _))
            WriteNode();
        json.WriteEndArray();
    }

    private void WriteMapping()
    {
        HashSet<string> names = [];
        List<AnchorAlias> merged = [];
        json.WriteStartObject();
        while (!parser.TryConsume<MappingEnd>(out _))
        {
            var name = parser.Consume<Scalar>().Value;
            if (name == MergeKey)
            {
                merged.AddRange(MergedAliases());
                continue;
            }

            names.Add(name);
            json.WritePropertyName(name);
            WriteNode();
        }

        // A mapping's own members win over merged ones, and earlier merged ones over later.
        foreach (
            var mapping in merged.Select(alias => JsonMembers.ParseOrNothing(Encoding.UTF8.GetString(Expand(alias))))
        )
        {
            foreach (var member in mapping.EnumerateObject().Where(member => names.Add(member.Name)))
                member.WriteTo(json);
        }

        json.WriteEndObject();
    }

    private IEnumerable<AnchorAlias> MergedAliases()
    {
        var isList = parser.TryConsume<SequenceStart>(out _);
        do
        {
            yield return parser.Consume<AnchorAlias>();
        } while (isList && !parser.TryConsume<SequenceEnd>(out _));
    }

    private byte[] Expand(AnchorAlias alias)
    {
        if (!_anchors.TryGetValue(alias.Value, out var range))
            throw new YamlException(alias.Start, alias.End, "The alias has no finished anchor.");

        // An item of a list was written with the comma before it.
        json.Flush();
        var value = output.WrittenSpan[range].TrimStart((byte)',');
        _expandedBytes += value.Length;
        return _expandedBytes <= Limits.YamlAliasBytes
            ? value.ToArray()
            : throw new InputException(
                $"Its YAML aliases expand to more than {Format.Bytes(Limits.YamlAliasBytes)}, which is the limit."
            );
    }

    private int Position() => output.WrittenCount + json.BytesPending;

    private static string? Text(Scalar scalar) =>
        (scalar.Style, scalar.Value) switch
        {
            (ScalarStyle.Plain, "" or "~" or "null" or "Null" or "NULL") => null,
            (ScalarStyle.Plain, "False" or "FALSE") => "false",
            (ScalarStyle.Plain, "True" or "TRUE") => "true",
            _ => scalar.Value,
        };
}
