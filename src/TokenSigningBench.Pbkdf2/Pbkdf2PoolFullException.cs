namespace TokenSigningBench.Pbkdf2;

/// <summary>A derivation was refused, as too many others were waiting. It says nothing of the password.</summary>
/// <param name="message">Which limit was reached.</param>
public sealed class Pbkdf2PoolFullException(string message) : InvalidOperationException(message);
