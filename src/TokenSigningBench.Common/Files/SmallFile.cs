using TokenSigningBench.Common.Text;

namespace TokenSigningBench.Common.Files;

/// <summary>
/// Reads a file whole, up to a limit. It counts what it reads, as a device or a pipe has no length to check first.
/// </summary>
public static class SmallFile
{
    /// <param name="name">What an error calls the file.</param>
    public static byte[] ReadBytes(string path, int mostBytes, string name)
    {
        using var file = Open(path, name);
        return ReadBytes(file, mostBytes, name);
    }

    public static byte[] ReadBytes(Stream stream, int mostBytes, string name)
    {
        using var content = new MemoryStream();
        var buffer = new byte[1 << 16];
        while (stream.Read(buffer) is > 0 and var count)
        {
            if (content.Length + count > mostBytes)
                throw new InputException($"{name} is larger than {Format.Bytes(mostBytes)}, which is its limit.");
            content.Write(buffer, 0, count);
        }

        return content.ToArray();
    }

    public static string ReadText(string path, int mostBytes, string name) => AsText(ReadBytes(path, mostBytes, name));

    /// <summary>UTF-8, unless a byte order mark says otherwise.</summary>
    public static string AsText(byte[] bytes)
    {
        using var reader = new StreamReader(new MemoryStream(bytes));
        return reader.ReadToEnd();
    }

    public static FileStream Open(string path, string name) =>
        File.Exists(path)
            ? new(path, FileMode.Open, FileAccess.Read, FileShare.ReadWrite)
            : throw new InputException(
                $"{name} {(Directory.Exists(path) ? "is a folder. Name a file." : "does not exist.")}"
            );

    /// <summary>
    /// False for an empty file, a pipe, a device and a link to any of them. Opening a pipe could wait for ever.
    /// </summary>
    public static bool HasContent(string path)
    {
        try
        {
            return File.Exists(path)
                && (File.ResolveLinkTarget(Path.GetFullPath(path), returnFinalTarget: true) ?? new FileInfo(path))
                    is FileInfo { Exists: true, Length: > 0 };
        }
        catch (IOException)
        {
            // The links lead in a circle.
            return false;
        }
    }
}
