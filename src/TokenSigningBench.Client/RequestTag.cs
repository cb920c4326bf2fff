using System.Diagnostics;
using System.Globalization;

namespace TokenSigningBench.Client;

/// <summary>
/// Numbers a request that we make, so that it can be found among the server's. It travels as a W3C traceparent header
/// that asks for no sampling.
/// </summary>
public sealed record RequestTag(int Number)
{
    // A call that the server makes has the same trace id but its own parent id, so only our requests end in this.
    private static readonly string ParentId = ActivitySpanId.CreateRandom().ToHexString();
    private static readonly string Prefix = $"00-{ActivityTraceId.CreateRandom().ToHexString()[..24]}";
    private static int s_latest;

    public static RequestTag Next() => new(Interlocked.Increment(ref s_latest));

    /// <summary>Null unless this process wrote the header.</summary>
    public static RequestTag? From(string? header) =>
        header?.Split('-') is [_, { Length: 32 } trace, var parent, _]
        && parent == ParentId
        && int.TryParse(trace[24..], NumberStyles.HexNumber, null, out var number)
            ? new(number)
            : null;

    public string ToHeader() => $"{Prefix}{Number:x8}-{ParentId}-00";
}
