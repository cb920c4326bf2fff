using TokenSigningBench.Core.Diagnostics.Model;

namespace TokenSigningBench.Core.Diagnosis.Causes;

/// <summary>A random secret cannot be guessed, so a slow hash buys it nothing.</summary>
internal sealed class ClientSecretHashCause() : CauseFinder("client-secret-hash", "the client secret's hash", SpanKind.ClientSecretHash)
{
    public override string Fix(Suspect suspect, Trace trace) =>
        "Give clients random secrets of 256 bits, which need only one SHA-256 to store, and then hash them cheaply. "
        + "Keep the slow hash for any secret that a person chose.";
}
