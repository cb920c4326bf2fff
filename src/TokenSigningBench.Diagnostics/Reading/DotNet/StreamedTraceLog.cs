using Microsoft.Diagnostics.Tracing;
using Microsoft.Diagnostics.Tracing.Etlx;
using Microsoft.Diagnostics.Tracing.Parsers.Clr;

namespace TokenSigningBench.Diagnostics.Reading.DotNet;

/// <summary>
/// Reads a file's stacks in one pass, as <c>TraceLog.CreateFromEventPipeSession</c> reads a live session's. The public
/// way for a file first writes an indexed copy, with all of the trace's secrets, which a killed process leaves
/// (TraceEvent 3.1.21).
/// </summary>
internal static class StreamedTraceLog
{
    public static TraceLogEventSource Over(EventPipeEventSource events, CancellationToken cancellation)
    {
        var log = PrivateMembers.NewLog(events);
        events.AllEvents += data => PrivateMembers.Pass(log, data);
        events.AddDispatchHook(
            (data, dispatch) =>
            {
                cancellation.ThrowIfCancellationRequested();
                if (!HasUncheckedCount(data))
                    dispatch(data);
            }
        );
        return PrivateMembers.SourceOf(log);
    }

    // TraceLog reads as many entries as these events claim, through a raw pointer, so a damaged count aborts the
    // process. We need neither: one gives line numbers, and the other is how ETW sends a stack.
    private static bool HasUncheckedCount(TraceEvent data) =>
        data is MethodILToNativeMapTraceData or ClrStackWalkTraceData;
}
