namespace TokenSigningBench.Core.Diagnostics.Model;

/// <summary>The time between two lines of a log.</summary>
/// <param name="FromCategory">Null where the log shows none.</param>
/// <param name="IsInRequest">Both lines are known to be one request's. Otherwise the server may have been idle.</param>
public sealed record Gap(double Ms, long FromLine, string? FromCategory, long ToLine, string? ToCategory, bool IsInRequest);
