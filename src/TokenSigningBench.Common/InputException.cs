namespace TokenSigningBench.Common;

/// <summary>The user's input cannot be used. The message names the value, the rule and the fix.</summary>
public sealed class InputException(string message, Exception? inner = null) : Exception(message, inner);
