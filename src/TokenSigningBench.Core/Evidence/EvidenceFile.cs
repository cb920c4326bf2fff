using TokenSigningBench.Core.Evidence.Exports;
using TokenSigningBench.Core.Evidence.Logs;
using TokenSigningBench.Core.Inputs;
using TokenSigningBench.Core.Traces;

namespace TokenSigningBench.Core.Evidence;

/// <summary>Reads an input that may also be what a server or a browser recorded.</summary>
public static class EvidenceFile
{
    public static InputContents Read(
        InputSource source,
        PasswordSource passwords,
        LoginEndpoints endpoints,
        CancellationToken cancellation
    ) => InputReader.Read(source, passwords, [new ExportReader(endpoints), new LogReader(endpoints)], cancellation);
}
