using System.IO.Enumeration;
using System.Text;
using System.Text.RegularExpressions;
using TokenSigningBench.Audit.Inputs.HeldKeys;
using TokenSigningBench.Common.Files;
using TokenSigningBench.Common.Text;

namespace TokenSigningBench.Audit.Inputs;

/// <summary>Something to read, and the name that reports call it by.</summary>
public sealed partial record InputSource(string Name, Func<Stream> Open)
{
    /// <summary>Null unless it is a file.</summary>
    public string? Path { get; init; }

    /// <summary>Finds a key that has no bytes to open.</summary>
    internal Func<PasswordSource, FoundKey>? Held { get; init; }

    public static bool NamesHeldKey(string path) => HeldKey(path) is not null;

    public static InputSource FromText(string name, string text) =>
        new(name, () => new MemoryStream(Encoding.UTF8.GetBytes(text)));

    /// <summary>A file, every file below a folder, or a key on a token or in the system's store.</summary>
    public static IEnumerable<InputSource> FromPath(string path)
    {
        if (HeldKey(path) is { } held)
            return [held];
        if (File.Exists(path))
            return [FromFile(path)];
        if (Directory.Exists(path))
            return FromFolder(path);

        // A key, token or hash given as an argument must not come back in a report.
        const string UseAFile =
            "It is not a file. Give a key, token or hash in a file, on standard input (-) or with --from-env, "
            + "where shell history will not keep it.";
        return path.Length > 200 || LooksSecret().IsMatch(path) || Hashes.HashFormats.Find(path).Any()
            ? [Refused("an argument", UseAFile)]
            : [Refused(path, "There is no such file or folder. A server's address starts with https:// or http://.")];
    }

    /// <summary>The same where only keys are wanted, so that a large file is refused before it is read.</summary>
    public static IEnumerable<InputSource> FromKeyPath(string path) =>
        FromPath(path).Select(source => source with { Open = () => source.OpenSmall() });

    public static InputSource Refused(string name, string reason) => new(name, () => throw new InputException(reason));

    private static InputSource? HeldKey(string path)
    {
        if (path.StartsWith(Pkcs11Key.Scheme, StringComparison.OrdinalIgnoreCase))
            return FromText(Pkcs11Key.NameOf(path), "") with { Held = passwords => Pkcs11Key.Read(path, passwords) };

        var isStored = path.StartsWith(StoredCertificate.Scheme, StringComparison.OrdinalIgnoreCase);
        return isStored ? FromText(path, "") with { Held = _ => StoredCertificate.Read(path) } : null;
    }

    private static IEnumerable<InputSource> FromFolder(string path)
    {
        // Links to folders could lead in a circle, but Kubernetes mounts each secret as a link to a file.
        // Directory.EnumerateFiles can only skip both or neither.
        var options = new EnumerationOptions { RecurseSubdirectories = true, AttributesToSkip = 0 };
        var all = new FileSystemEnumerable<string>(path, (ref entry) => entry.ToSpecifiedFullPath(), options)
        {
            ShouldIncludePredicate = (ref entry) => !entry.IsDirectory,
            ShouldRecursePredicate = (ref entry) =>
                entry.FileName[0] != '.' && !entry.Attributes.HasFlag(FileAttributes.ReparsePoint),
        };
        var files = all.Take(Limits.FilesInFolder + 1).Order(StringComparer.Ordinal).ToList();
        var limit = Format.Whole(Limits.FilesInFolder);
        if (files.Count == 0)
            return [Refused(path, "The folder is empty.")];
        if (files.Count > Limits.FilesInFolder)
        {
            return
            [
                Refused(
                    path,
                    $"It has more than {limit} files, which is the limit for a folder. Name the files that matter."
                ),
            ];
        }

        return files.Select(file => SmallFile.HasContent(file) ? FromFile(file) : FromText(file, ""));
    }

    private MemoryStream OpenSmall()
    {
        using var stream = Open();
        return new(SmallFile.ReadBytes(stream, Limits.ItemBytes, "It"));
    }

    private static InputSource FromFile(string path) =>
        new(path, () => new FileStream(path, FileMode.Open, FileAccess.Read, FileShare.ReadWrite)) { Path = path };

    [GeneratedRegex(@"eyJ|[{\n]|^M[A-Za-z0-9+/]{59}|:[^/\\]*@")]
    private static partial Regex LooksSecret();
}
