using TokenSigningBench.Core.Diagnostics.Model;

namespace TokenSigningBench.Core.Diagnosis.Causes;

/// <summary>A logger runs its sinks on the request's own thread.</summary>
internal sealed class LoggingCause() : CauseFinder("logging", "logging", SpanKind.Logging)
{
    public override string What(Suspect suspect) => "writing to the log";

    public override string Fix(Suspect suspect, Trace trace) =>
        suspect.Target?.StartsWith("Console", StringComparison.Ordinal) == true
            ? "Whatever reads the server's console output is too slow. Raise the log level, fix that reader, or let lines be dropped: "
                + "set Logging:Console:QueueFullMode to DropWrite, or put Serilog's console sink in WriteTo.Async."
            : "Let that sink write from a queue in the background, as Serilog's WriteTo.Async and NLog's AsyncWrapper do, or raise its "
                + "level so that a login sends it nothing.";
}
