using TokenSigningBench.Output;

namespace TokenSigningBench.Commands;

internal static class GateOutput
{
    /// <summary>Prints a gate's reasons on standard error, and returns its exit code.</summary>
    public static int Announce(this GateResult gate, Terminal terminal)
    {
        foreach (var reason in gate.Reasons)
        {
            if (reason.Verdict == GateVerdict.Passed)
                terminal.Warn(reason.Message);
            else
                terminal.Fail(reason.Message);
        }

        return gate.Verdict switch
        {
            GateVerdict.Passed => ExitCode.Done,
            GateVerdict.Inconclusive => ExitCode.CouldNotMeasure,
            _ => ExitCode.GateFailed,
        };
    }
}
