using System.Text;

namespace TokenSigningBench.Diagnostics.Reading.DotNet;

/// <summary>
/// Checks the lengths that lead from one block of a trace to the next, as NetTraceFormat_v5.md of microsoft/perfview
/// gives them. TraceEvent 3.1.21 trusts them: a negative length of a name overflows its stack, which cannot be caught.
/// </summary>
internal static class NettraceFraming
{
    private const int MagicBytes = 8;
    private const byte EndOfStream = 1;
    private const byte EndOfObject = 6;
    private const int LongestName = 64;
    private const int TraceObjectBytes = 48;
    private const int Alignment = 4;

    // Two more tags, the type's version, and the oldest version that can read it.
    private const int BytesBeforeName = 2 + sizeof(int) + sizeof(int);

    /// <summary>Throws unless the blocks reach the end mark. It leaves the stream at its start.</summary>
    public static void Check(Stream file)
    {
        using var reader = new BinaryReader(file, Encoding.UTF8, leaveOpen: true);
        file.Position = MagicBytes;

        // Version 6 has a zero here. Its blocks have no names, and their lengths are small and unsigned.
        if (reader.ReadUInt32() is > 0 and var signatureBytes)
        {
            file.Position += signatureBytes;
            while (reader.ReadByte() != EndOfStream)
                SkipBlock(reader);
        }

        file.Position = 0;
    }

    private static void SkipBlock(BinaryReader reader)
    {
        var file = reader.BaseStream;
        file.Position += BytesBeforeName;
        var nameBytes = reader.ReadUInt32();
        if (nameBytes > LongestName)
            throw new InvalidDataException($"A block's name claims {nameBytes} bytes, before offset {file.Position}.");

        var isTraceObject = "Trace"u8.SequenceEqual(reader.ReadBytes((int)nameBytes));
        ReadEndOfObject(reader);
        if (isTraceObject)
        {
            file.Position += TraceObjectBytes;
        }
        else
        {
            var contentBytes = reader.ReadUInt32();
            var padding = (Alignment - (file.Position % Alignment)) % Alignment;
            file.Position += padding + contentBytes;
        }

        ReadEndOfObject(reader);
    }

    private static void ReadEndOfObject(BinaryReader reader)
    {
        if (reader.ReadByte() != EndOfObject)
        {
            throw new InvalidDataException(
                $"A block does not end where its length says, before offset {reader.BaseStream.Position}."
            );
        }
    }
}
