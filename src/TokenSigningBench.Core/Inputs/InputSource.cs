using System.Text;
using TokenSigningBench.Core.Text;

namespace TokenSigningBench.Core.Inputs;

/// <summary>Something to read, and the name that reports call it by.</summary>
public sealed partial record InputSource(string Name, Func<Stream> Open)
{
    public static InputSource FromText(string name, string text) => new(name, () => new MemoryStream(Encoding.UTF8.GetBytes(text)));

    /// <summary>A file, or every file below a folder.</summary>
    public static IEnumerable<InputSource> FromPath(string path)
    {
        if (File.Exists(path))
            return [FromFile(path)];
        if (!Directory.Exists(path))
        {
            // A key, token or hash given as an argument must not come back in a report.
            return path.Length > 200 || LooksSecret().IsMatch(path) || Hashes.HashFormats.Find(path).Any()
                ?
                [
                    Refused(
                        "an argument",
                        "It is not a file. Give a key, token or hash in a file, "
                            + "on standard input (-) or with --from-env, where shell history will not keep it."
                    ),
                ]
                : [Refused(path, "There is no such file or folder. A server's address starts with https:// or http://.")];
        }

        // Links are not followed to folders, as they could lead in a circle. Kubernetes mounts each secret as a link to a file.
        var files = new System.IO.Enumeration.FileSystemEnumerable<string>(
            path,
            (ref entry) => entry.ToSpecifiedFullPath(),
            new() { RecurseSubdirectories = true, AttributesToSkip = 0 }
        )
        {
            ShouldIncludePredicate = (ref entry) => !entry.IsDirectory,
            ShouldRecursePredicate = (ref entry) =>
                !entry.FileName.StartsWith('.') && !entry.Attributes.HasFlag(FileAttributes.ReparsePoint),
        }
            .Take(Limits.FilesInFolder + 1)
            .Order(StringComparer.Ordinal)
            .ToList();
        return files.Count switch
        {
            0 => [Refused(path, "The folder is empty.")],
            > Limits.FilesInFolder and var _ =>
            [
                Refused(
                    path,
                    $"It has more than {Format.Whole(Limits.FilesInFolder)} files, which is the limit for a folder. "
                        + "Name the files that matter."
                ),
            ],

            // A pipe or a device has no length, and opening it could wait for ever.
            _ => files.Select(file => new FileInfo(file) is { Length: 0, LinkTarget: null } ? FromText(file, "") : FromFile(file)),
        };
    }

    public static InputSource Refused(string name, string reason) => new(name, () => throw new InputException(reason));

    private static InputSource FromFile(string path) =>
        new(path, () => new FileStream(path, FileMode.Open, FileAccess.Read, FileShare.ReadWrite));

    [System.Text.RegularExpressions.GeneratedRegex(@"eyJ|[{\n]|^M[A-Za-z0-9+/]{59}")]
    private static partial System.Text.RegularExpressions.Regex LooksSecret();
}
