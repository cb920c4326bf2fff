namespace TokenSigningBench.Common;

/// <summary>The work could not be timed, or gave a wrong answer and so must not be.</summary>
public sealed class MeasurementException(string message, Exception? inner = null) : Exception(message, inner);
