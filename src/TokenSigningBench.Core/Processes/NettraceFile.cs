using Microsoft.Diagnostics.Tracing.Etlx;
using TokenSigningBench.Core.Files;
using TokenSigningBench.Core.Inputs;
using TokenSigningBench.Core.Text;
using TokenSigningBench.Core.Traces;

namespace TokenSigningBench.Core.Processes;

/// <summary>A trace that dotnet-trace or <c>--keep-trace</c> wrote.</summary>
public static class NettraceFile
{
    private const long MostBytes = Limits.ExportBytes;
    private const string HowToCollect = "Take it with the dotnet-trace line of docs/inside.md, while people log in.";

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

    public static Trace Read(
        string path,
        string name,
        LoginEndpoints? endpoints,
        IReadOnlyList<Throttle>? throttles,
        CancellationToken cancellation
    )
    {
        if (new FileInfo(path).Length > MostBytes)
        {
            throw new InputException(
                $"{path} is larger than {Format.Bytes(MostBytes)}, which is the limit for a trace. Take a shorter one."
            );
        }

        // TraceEvent reads stacks only from an indexed copy, which holds the same secrets. Only we can enter this folder.
        var scratch = Directory.CreateTempSubdirectory("tsb-trace-");
        try
        {
            using var log = Index(path, Path.Combine(scratch.FullName, "trace.etlx"), cancellation);
            var source = log.Events.GetSource();
            using var stopping = cancellation.Register(source.StopProcessing);
            var recording = new Recording(name, endpoints);
            var reader = recording.Read(source, source);
            cancellation.ThrowIfCancellationRequested();
            if (!reader.HeardEveryProvider)
                throw new InputException($"{path} has no request with the events that tie its work to it. {HowToCollect}");
            if (log.CodeAddresses.Methods.Count == 0)
                throw new InputException($"{path} does not name its methods, as it was cut off before its end. {HowToCollect}");

            return recording.ToTrace(log, reader, log.EventsLost, throttles);
        }
        finally
        {
            scratch.Delete(recursive: true);
        }
    }

    private static TraceLog Index(string path, string indexPath, CancellationToken cancellation)
    {
        try
        {
            // By default the runtime's list of methods is dropped, once it has named the frames.
            var options = new TraceLogOptions { MaxEventCount = int.MaxValue, KeepAllEvents = true };

            // The conversion cannot be interrupted, so it is abandoned.
            var converting = Task.Run(() => TraceLog.CreateFromEventPipeDataFile(path, indexPath, options), cancellation);
            return new(converting.WaitAsync(cancellation).GetAwaiter().GetResult());
        }
        catch (Exception error) when (error is not OperationCanceledException)
        {
            // TraceEvent throws many kinds of exception for a damaged file.
            throw new InputException(
                $"{path} is cut off or damaged, or is of a newer format. Let dotnet-trace finish, and copy it again.",
                error
            );
        }
    }
}
