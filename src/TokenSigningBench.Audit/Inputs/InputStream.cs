using System.Text;
using TokenSigningBench.Common.Files;

namespace TokenSigningBench.Audit.Inputs;

/// <summary>
/// One input's bytes, whose start can be looked at before they are read, even on a pipe. PipeReader can look ahead too,
/// but its stream can neither stop at the size limit nor cancel a reader that takes no token, such as StreamReader.
/// </summary>
public sealed class InputStream : ForwardStream
{
    private readonly byte[] _head;
    private readonly MemoryStream _unreadHead;
    private readonly Stream _rest;
    private long _bytesRead;

    public InputStream(Stream source, CancellationToken cancellation)
    {
        var knownLength = source.CanSeek ? source.Length : 0;
        RefuseBeyondLimit(knownLength);

        // One byte more than a small input has shows that it is a large one.
        _head = new byte[(knownLength is > 0 and < Limits.ItemBytes ? knownLength : Limits.ItemBytes) + 1];
        var headLength = source.ReadAtLeast(_head, _head.Length, throwOnEndOfStream: false);
        _unreadHead = new(_head, 0, headLength);
        _rest = IsSmall ? Null : source;
        Cancellation = cancellation;

        using var text = new StreamReader(
            new MemoryStream(_head, 0, headLength),
            new UTF8Encoding(encoderShouldEmitUTF8Identifier: false)
        );
        var first = new char[4096];
        FirstText = new(first, 0, text.ReadBlock(first));
        Mark = text.CurrentEncoding switch
        {
            UTF32Encoding => "UTF-32",
            UnicodeEncoding => "UTF-16",
            { Preamble.IsEmpty: false } => "a byte order mark",
            _ => null,
        };
    }

    /// <summary>The first 4 MiB, which is all of a small input.</summary>
    public ReadOnlySpan<byte> Head => _head.AsSpan(0, (int)_unreadHead.Length);

    public bool IsSmall => Head.Length <= Limits.ItemBytes;

    public string FirstText { get; }

    public CancellationToken Cancellation { get; }

    /// <summary>The byte order mark that StreamReader found, as the report names it.</summary>
    public string? Mark { get; }

    /// <summary>How many layers of base64 or quoting it was found under; 0 for the user's own file.</summary>
    public int Depth { get; init; }

    /// <summary>Whether it ended before its container said it would. Known once it has been read.</summary>
    public Func<bool> IsCutOff { get; init; } = () => false;

    /// <summary>Null unless it is a file.</summary>
    public string? Path { get; init; }

    /// <summary><see cref="Head"/> as text, which reads nothing.</summary>
    public StreamReader PeekText() => new(new MemoryStream(_head, 0, Head.Length));

    public override int Read(byte[] buffer, int offset, int count)
    {
        Cancellation.ThrowIfCancellationRequested();
        var read = (_bytesRead < _unreadHead.Length ? _unreadHead : _rest).Read(buffer, offset, count);
        _bytesRead += read;
        RefuseBeyondLimit(_bytesRead);
        return read;
    }

    private static void RefuseBeyondLimit(long bytes)
    {
        if (bytes > Limits.ExportBytes)
        {
            throw new InputException(
                $"{Limits.LargerThan(Limits.ExportBytes, "an export")} Split it, or export only the hash column."
            );
        }
    }
}
