using TokenSigningBench.Core.Diagnostics.Model;
using TokenSigningBench.Core.Diagnostics.Reading.Exports;
using TokenSigningBench.Core.Diagnostics.Reading.Logs;
using TokenSigningBench.Core.Inputs;

namespace TokenSigningBench.Core.Diagnostics.Reading;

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
