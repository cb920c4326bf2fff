namespace TokenSigningBench.Common.Files;

/// <summary>Expands <c>*</c> and <c>?</c> in paths, which Windows' shells leave to the program.</summary>
public static class Wildcards
{
    /// <summary>What matches nothing stays as it is, for its reader to refuse.</summary>
    public static string[] Expand(IEnumerable<string> paths) =>
        [.. paths.SelectMany(path => Matches(path).DefaultIfEmpty(path))];

    private static IEnumerable<string> Matches(string path)
    {
        if (Path.Exists(path) || !path.AsSpan().ContainsAny('*', '?'))
            return [path];

        var (folder, name) = (Path.GetDirectoryName(path) ?? "", Path.GetFileName(path));
        var matches =
            from parent in Matches(folder)
            where parent == "" || Directory.Exists(parent)
            from entry in Directory
                .EnumerateFileSystemEntries(parent == "" ? "." : parent, name, new EnumerationOptions())
                .Order(StringComparer.Ordinal)
            select Path.Join(parent, Path.GetFileName(entry));
        return matches;
    }
}
