namespace TokenSigningBench.Common.Files;

/// <summary>Keeps two processes from writing to one folder. The system releases it if the holder dies.</summary>
public static class FolderLock
{
    private const string FileName = ".tsb.lock";

    /// <summary>Creates the folder and locks it, or returns null while another process holds it.</summary>
    /// <exception cref="InputException">The folder cannot be written.</exception>
    public static IDisposable? TryAcquire(string folder)
    {
        EnsureWritable(folder);
        try
        {
            return new FileStream(
                Path.Combine(folder, FileName),
                FileMode.OpenOrCreate,
                FileAccess.Write,
                FileShare.None,
                1,
                FileOptions.DeleteOnClose
            );
        }
        catch (IOException)
        {
            return null;
        }
    }

    /// <summary>
    /// Creates the folder and proves that a file can be written there, so that a long job fails before it starts.
    /// </summary>
    public static void EnsureWritable(string folder)
    {
        try
        {
            Directory.CreateDirectory(folder);
            using var probe = File.Create(
                Path.Combine(folder, $".{Path.GetRandomFileName()}"),
                1,
                FileOptions.DeleteOnClose
            );
            probe.WriteByte(0);
        }
        catch (Exception error) when (error is IOException or UnauthorizedAccessException or ArgumentException)
        {
            var reason =
                error is UnauthorizedAccessException ? "permission is denied"
                : File.Exists(folder) ? "it is a file"
                : "it cannot be created, or is full or read-only";
            throw new InputException(
                $"Cannot write to the folder '{folder}': {reason}. Name a folder that you can write to.",
                error
            );
        }
    }
}
