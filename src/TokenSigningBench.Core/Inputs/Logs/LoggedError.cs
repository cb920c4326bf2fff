namespace TokenSigningBench.Core.Inputs.Logs;

/// <summary>An exception that we know, and where a file has it.</summary>
/// <param name="Id">The id of its finding.</param>
public sealed record LoggedError(string Id, string Source, long FirstLine, long Count);
