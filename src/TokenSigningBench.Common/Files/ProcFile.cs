namespace TokenSigningBench.Common.Files;

/// <summary>Reads /proc and /sys, where an entry may vanish, or be another user's, at any moment.</summary>
public static class ProcFile
{
    public static string? Read(string path) => OrNull(() => File.ReadAllText(path));

    public static string[] List(string folder) => OrNull(() => Directory.GetFileSystemEntries(folder)) ?? [];

    public static string? LinkTarget(string path) => OrNull(() => new FileInfo(path).LinkTarget);

    private static T? OrNull<T>(Func<T?> read)
        where T : class
    {
        try
        {
            return read();
        }
        catch (Exception error) when (error is IOException or UnauthorizedAccessException)
        {
            return null;
        }
    }
}
