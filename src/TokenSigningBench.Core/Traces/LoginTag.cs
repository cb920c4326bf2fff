using System.Diagnostics;
using System.Globalization;

namespace TokenSigningBench.Core.Traces;

/// <summary>
/// Marks the requests of one login that we make, so that the server's other traffic stays out of the figures. It travels as a
/// W3C traceparent header that asks for no sampling.
/// </summary>
/// <param name="IsConcurrent">It is one of several made at once.</param>
public sealed record LoginTag(int Number, bool IsConcurrent)
{
    // A call that the server makes has the same trace id but its own parent id, so only our requests end in this.
    private static readonly string ParentId = ActivitySpanId.CreateRandom().ToHexString();
    private static readonly string Prefix = $"00-{ActivityTraceId.CreateRandom().ToHexString()[..23]}";

    public string ToHeader() => $"{Prefix}{(IsConcurrent ? 1 : 0)}{Number:x8}-{ParentId}-00";

    /// <summary>Null unless this process wrote the header.</summary>
    public static LoginTag? From(string? header)
    {
        if (header?.Split('-') is not [_, { Length: 32 } trace, var parent, _] || parent != ParentId)
            return null;

        return int.TryParse(trace[24..], NumberStyles.HexNumber, null, out var number) ? new(number, trace[23] == '1') : null;
    }
}
