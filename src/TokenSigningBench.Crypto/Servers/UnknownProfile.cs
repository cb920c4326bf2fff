namespace TokenSigningBench.Crypto.Servers;

/// <summary>
/// A server that no evidence names. It makes the signatures that its flow needs, and gets no advice that is one
/// product's.
/// </summary>
internal sealed class UnknownProfile() : ServerProfile("unknown", "");
