using TokenSigningBench.Core.Diagnostics.Model;

namespace TokenSigningBench.Core.Diagnosis.Causes;

/// <summary>Discovery and the JWKS are constant documents, and a client waits for them whenever its cache is empty.</summary>
internal sealed class SlowMetadataCause() : CauseFinder("slow-metadata", "serving metadata", SpanKind.Framework)
{
    public override int Precedence => 1;

    public override bool Claims(LoginSpan part, Trace trace) => part is { Request.Step: LoginStep.Metadata, Span.Kind: SpanKind.Framework };

    public override double LimitMs(Suspect suspect, Thresholds thresholds) => 500;

    public override string What(Suspect suspect) => "spent on a document that hardly ever changes,";

    public override string Fix(Suspect suspect, Trace trace) =>
        "Cache that document on the server or its proxy, and look for keys or scopes that are loaded for each request. "
        + "Check that each client keeps it: one that fetches it for every login adds this time to every login.";
}
