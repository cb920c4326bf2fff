using System.Text;

namespace TokenSigningBench.Common.Files;

/// <summary>Writes a file whole or not at all: to a temporary name first, then one rename.</summary>
public static class AtomicFile
{
    public static void Write(string path, string text, bool ownerOnly = false) =>
        Write(path, Encoding.UTF8.GetBytes(text), ownerOnly);

    public static void Write(string path, ReadOnlySpan<byte> content, bool ownerOnly = false) =>
        Write(path, content, ownerOnly, overwrite: true);

    /// <summary>Writes text, and keeps the mode of the file that it replaces.</summary>
    public static void Replace(string path, string text)
    {
        if (OperatingSystem.IsWindows() || !File.Exists(path))
        {
            Write(path, text);
            return;
        }

        var mode = File.GetUnixFileMode(path);
        Write(path, text, ownerOnly: true);
        File.SetUnixFileMode(path, mode);
    }

    /// <summary>Fails if anything has that name, even if it came after the caller looked.</summary>
    public static void WriteIfAbsent(string path, ReadOnlySpan<byte> content, bool ownerOnly) =>
        Write(path, content, ownerOnly, overwrite: false);

    private static void Write(string path, ReadOnlySpan<byte> content, bool ownerOnly, bool overwrite)
    {
        var temporary = $"{path}.{Path.GetRandomFileName()}.tmp";

        try
        {
            using (var stream = CreateNew(temporary, ownerOnly))
            {
                stream.Write(content);
                stream.Flush(flushToDisk: true);
            }

            File.Move(temporary, path, overwrite);
        }
        catch (Exception error) when (FileErrors.Is(error))
        {
            if (File.Exists(temporary))
                File.Delete(temporary);
            var fix =
                !overwrite && Path.Exists(path)
                    ? "Move it away, or choose another name."
                    : "Choose a folder that you can write to.";
            throw new InputException($"Cannot write {path}: {FileErrors.Describe(error)} {fix}", error);
        }
    }

    /// <summary>Fails if the file exists. Its mode is set as it is created, so it is never open to others.</summary>
    public static FileStream CreateNew(string path, bool ownerOnly)
    {
        var options = new FileStreamOptions
        {
            Mode = FileMode.CreateNew,
            Access = FileAccess.Write,
            BufferSize = 0,
        };
        if (ownerOnly && !OperatingSystem.IsWindows())
            options.UnixCreateMode = UnixFileMode.UserRead | UnixFileMode.UserWrite;
        return new(path, options);
    }
}
