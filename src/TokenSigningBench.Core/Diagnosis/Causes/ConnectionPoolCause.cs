using TokenSigningBench.Core.Diagnostics.Model;
using TokenSigningBench.Core.Text;

namespace TokenSigningBench.Core.Diagnosis.Causes;

/// <summary>Every connection of a pool is in use, so a login waits for one to come back.</summary>
internal sealed class ConnectionPoolCause() : CauseFinder("connection-pool", "waiting for a connection", SpanKind.ConnectionWait)
{
    public override bool GrowsUnderLoad => true;

    public override string? KeyOf(Span span) => span.Detail;

    public override string What(Suspect suspect) => $"waiting for a free connection to {suspect.Detail}";

    public override string Fix(Suspect suspect, Trace trace)
    {
        if (suspect.Detail == Details.Http)
            return "Raise MaxConnectionsPerServer on that client's handler, and dispose each response so that its connection comes back.";

        var size = trace.Pool?.Size is { } most ? $"The pool holds {Format.Count(most, "connection")}. " : "";
        var holder = (suspect.Holder, trace.Pool?.BusiestStatement) switch
        {
            ({ } method, { } statement) =>
                $"They are held by {method}, and mostly for {statement}. Make that quicker, or give it a pool of its own.",
            (null, { } statement) => $"They are held mostly for {statement}. Make that quicker, or give it a pool of its own.",
            ({ } method, null) =>
                $"They are held by {method}. Let it open its connection late and dispose it early, with no slow call between.",
            _ => "Look for what holds them: a slow statement, a transaction around a slow call, or a connection that is never disposed.",
        };
        var setting =
            trace.Server?.PoolSizeSetting ?? "Max Pool Size in the connection string (Maximum Pool Size for Npgsql; 100 by default)";
        return $"{size}{holder} If the database has room for more connections, raise {setting}.";
    }
}
