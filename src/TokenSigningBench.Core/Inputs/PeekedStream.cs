using TokenSigningBench.Core.Text;

namespace TokenSigningBench.Core.Inputs;

/// <summary>A stream whose start can be looked at first, even on a pipe, and which ends with an error at the size limit.</summary>
internal sealed class PeekedStream : Stream
{
    private readonly Stream _inner;
    private readonly CancellationToken _cancellation;
    private long _position;

    public PeekedStream(Stream inner, CancellationToken cancellation)
    {
        (_inner, _cancellation) = (inner, cancellation);
        var length = inner.CanSeek ? inner.Length : 0;
        RefuseBeyondLimit(length);
        var head = GC.AllocateUninitializedArray<byte>((int)Math.Min(length > 0 ? length : long.MaxValue, Limits.ItemBytes) + 1);
        Head = head.AsMemory(0, inner.ReadAtLeast(head, head.Length, throwOnEndOfStream: false));
    }

    public ReadOnlyMemory<byte> Head { get; }

    public bool IsWhole => Head.Length <= Limits.ItemBytes;

    public override bool CanRead => true;

    public override bool CanSeek => false;

    public override bool CanWrite => false;

    public override long Length => throw new NotSupportedException();

    public override long Position
    {
        get => _position;
        set => throw new NotSupportedException();
    }

    public override int Read(byte[] buffer, int offset, int count)
    {
        _cancellation.ThrowIfCancellationRequested();
        var read = (int)Math.Clamp(Head.Length - _position, 0, count);
        if (read > 0)
            Head.Span.Slice((int)_position, read).CopyTo(buffer.AsSpan(offset));
        else
            read = _inner.Read(buffer, offset, count);
        RefuseBeyondLimit(_position += read);
        return read;
    }

    public override void Flush() { }

    public override long Seek(long offset, SeekOrigin origin) => throw new NotSupportedException();

    public override void SetLength(long value) => throw new NotSupportedException();

    public override void Write(byte[] buffer, int offset, int count) => throw new NotSupportedException();

    private static void RefuseBeyondLimit(long bytes)
    {
        if (bytes > Limits.ExportBytes)
        {
            throw new InputException(
                $"It is larger than {Format.Bytes(Limits.ExportBytes)}, which is the limit for an export. "
                    + "Split it, or export only the hash column."
            );
        }
    }
}
