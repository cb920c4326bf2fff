namespace TokenSigningBench.Common.Files;

public sealed record NewFile(string Path, byte[] Content, bool IsSecret);

/// <summary>
/// Writes files that belong together, all or none. A file in their way may be the only copy of a key, so it is renamed.
/// </summary>
public static class SecretFiles
{
    /// <returns>The new names of the files that were in the way.</returns>
    public static IReadOnlyList<string> Write(params IReadOnlyList<NewFile> files)
    {
        var suffix = FreeSuffix(files);
        List<string> setAside = [];
        List<string> written = [];
        try
        {
            foreach (var file in files.Where(file => File.Exists(file.Path)))
            {
                Rename(file.Path, file.Path + suffix);
                setAside.Add(file.Path);
            }

            foreach (var file in files)
            {
                AtomicFile.WriteIfAbsent(file.Path, file.Content, file.IsSecret);
                written.Add(file.Path);
            }
        }
        catch (InputException)
        {
            written.ForEach(File.Delete);
            setAside.ForEach(path => Rename(path + suffix, path));
            throw;
        }

        return setAside.ConvertAll(path => path + suffix);
    }

    // One for all the files, so that a key and its certificate can be matched afterwards.
    private static string FreeSuffix(IReadOnlyList<NewFile> files) =>
        Enumerable
            .InfiniteSequence(1, 1)
            .Select(number => number == 1 ? ".old" : $".old{number}")
            .First(suffix => !files.Any(file => Path.Exists(file.Path + suffix)));

    // Unlike a copy, it keeps the owner and the mode, and needs no room on a full disk.
    private static void Rename(string from, string to)
    {
        try
        {
            File.Move(from, to, overwrite: false);
        }
        catch (Exception error) when (FileErrors.Is(error))
        {
            throw new InputException(
                $"Cannot rename {from} to {to}: {FileErrors.Describe(error)} Rename it yourself.",
                error
            );
        }
    }
}
