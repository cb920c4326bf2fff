using TokenSigningBench.Common.Files;

namespace TokenSigningBench.Diagnostics.Reading.DotNet;

/// <summary>
/// Writes whatever is read from one stream to another. If a write fails it only reads, so the source is never held up.
/// </summary>
internal sealed class CopyingStream(Stream source, Stream copy, TaskCompletionSource<string> failure) : ForwardStream
{
    public override int Read(byte[] buffer, int offset, int count)
    {
        var read = source.Read(buffer, offset, count);
        try
        {
            if (!failure.Task.IsCompleted)
                copy.Write(buffer, offset, read);
        }
        catch (Exception error) when (FileErrors.Is(error))
        {
            failure.SetResult(FileErrors.Describe(error));
        }

        return read;
    }
}
