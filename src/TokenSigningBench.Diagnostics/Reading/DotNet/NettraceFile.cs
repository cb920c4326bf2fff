using Microsoft.Diagnostics.Tracing;
using TokenSigningBench.Audit.Inputs;
using TokenSigningBench.Common.Files;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Diagnostics.Counting;

namespace TokenSigningBench.Diagnostics.Reading.DotNet;

/// <summary>A trace that dotnet-trace or <c>--keep-trace</c> wrote.</summary>
public static class NettraceFile
{
    private const long MostBytes = Limits.ExportBytes;
    private const string HowToCollect = "Take it with the dotnet-trace line of docs/attaching.md, while people log in.";

    /// <summary>By its first bytes. A pipe or a device has no length, and reading from it would use it up.</summary>
    public static bool Recognises(string path)
    {
        var magic = "Nettrace"u8;
        if (!SmallFile.HasContent(path))
            return false;

        try
        {
            using var file = new FileStream(path, FileMode.Open, FileAccess.Read, FileShare.ReadWrite);
            var start = new byte[magic.Length];
            return file.CanSeek && file.Read(start) == start.Length && magic.SequenceEqual(start);
        }
        catch (Exception error) when (error is IOException or UnauthorizedAccessException or NotSupportedException)
        {
            // It is then read as any other input, which reports the fault.
            return false;
        }
    }

    public static WatchedProcess Read(string path, Steps steps, Recordings recordings, CancellationToken cancellation)
    {
        if (new FileInfo(path).Length > MostBytes)
        {
            throw new InputException(
                $"{path} is larger than {Format.Bytes(MostBytes)}, which is the limit for a trace. Take a shorter one."
            );
        }

        using var file = new FileStream(path, FileMode.Open, FileAccess.Read, FileShare.Read | FileShare.Delete);
        using var events = new EventPipeEventSource(file);
        try
        {
            NettraceFraming.Check(file);
            var source = StreamedTraceLog.Over(events, cancellation);
            var trace = new EventTrace(source, events, steps, recordings);
            trace.Read();
            AttachErrors.RequireSupported($"the server of {path}", trace.Reader.RuntimeVersion);
            if (!trace.Reader.HeardEveryProvider)
            {
                throw new InputException(
                    $"{path} has no request with the events that tie its work to it. {HowToCollect}"
                );
            }
            if (source.TraceLog.CodeAddresses.Methods.Count == 0)
            {
                throw new InputException(
                    $"{path} does not name its methods, as it was cut off before its end. {HowToCollect}"
                );
            }

            return trace.Finish(path);
        }
        catch (Exception error) when (error is not (OperationCanceledException or InputException))
        {
            // TraceEvent throws many kinds of exception for a damaged file.
            throw new InputException(
                $"{path} is cut off or damaged, or is of a newer format. Let dotnet-trace finish, and copy it again.",
                error
            );
        }
    }
}
