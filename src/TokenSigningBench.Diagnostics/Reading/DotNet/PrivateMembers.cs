using System.Globalization;
using System.Reflection;
using System.Runtime.CompilerServices;
using Microsoft.Diagnostics.NETCore.Client;
using Microsoft.Diagnostics.Tracing;
using Microsoft.Diagnostics.Tracing.Etlx;

namespace TokenSigningBench.Diagnostics.Reading.DotNet;

/// <summary>
/// All that we use of our libraries' private members. PrivateMembersTests fails if an upgrade changes one.
/// </summary>
internal static class PrivateMembers
{
    /// <summary>The runtime tells its major version, but the client keeps that call internal.</summary>
    public static int? AskVersion(DiagnosticsClient client)
    {
        var ask = typeof(DiagnosticsClient).GetMethod("GetProcessInfo", BindingFlags.Instance | BindingFlags.NonPublic);
        var answer = ask?.Invoke(client, null);
        var version = $"{answer?.GetType().GetProperty("ClrProductVersionString")?.GetValue(answer)}";
        return int.TryParse(version.Split('.')[0], CultureInfo.InvariantCulture, out var major) ? major : null;
    }

    [UnsafeAccessor(UnsafeAccessorKind.Constructor)]
    public static extern TraceLog NewLog(TraceEventDispatcher source);

    [UnsafeAccessor(UnsafeAccessorKind.Method, Name = "OnAllEventPipeEventsRealTime")]
    public static extern void Pass(TraceLog log, TraceEvent data);

    [UnsafeAccessor(UnsafeAccessorKind.Field, Name = "realTimeSource")]
    public static extern ref TraceLogEventSource SourceOf(TraceLog log);
}
