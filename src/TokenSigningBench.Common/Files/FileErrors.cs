namespace TokenSigningBench.Common.Files;

/// <summary>The exceptions by which the system refuses a read or a write.</summary>
public static class FileErrors
{
    public static bool Is(Exception error) => error is IOException or UnauthorizedAccessException || IsTooLarge(error);

    public static string Describe(Exception error) =>
        IsTooLarge(error) ? "The file is larger than the system allows." : error.Message;

    // This is how .NET reports EFBIG, as under ulimit -f.
    private static bool IsTooLarge(Exception error) =>
        error is ArgumentOutOfRangeException
        && error.Message.Contains("too large for the file system", StringComparison.Ordinal);
}
