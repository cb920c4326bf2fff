using TokenSigningBench.Core.Files;

namespace TokenSigningBench.Core.Evidence.DotNet;

/// <summary>Writes whatever is read from one stream to another.</summary>
internal sealed class CopyingStream(Stream source, Stream copy) : ForwardStream
{
    public override int Read(byte[] buffer, int offset, int count)
    {
        var read = source.Read(buffer, offset, count);
        try
        {
            copy.Write(buffer, offset, read);
            return read;
        }
        catch (IOException error)
        {
            throw new InputException($"Cannot write the file of --keep-trace: {FileErrors.Describe(error)}", error);
        }
    }
}
