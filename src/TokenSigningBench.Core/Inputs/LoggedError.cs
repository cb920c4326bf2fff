namespace TokenSigningBench.Core.Inputs;

/// <summary>An exception that we know, and where a file has it.</summary>
/// <param name="Lines">How many lines have it.</param>
public sealed record LoggedError(KnownError Error, string Source, long FirstLine, long Lines);

public enum KnownError
{
    UnprotectFailed,
    KeyInaccessible,
    AlgorithmMismatch,
    KeyTooSmall,
    NotVerified,
    UnknownKid,
    KeyDisposed,
}
