using System.Security.Cryptography;

namespace Apps.Shared;

/// <summary>Throwaway RSA keys, kept beside the binaries because a large one takes many seconds to make.</summary>
internal static class KeyCache
{
    public static RSA Load(int bits)
    {
        var path = Path.Combine(AppContext.BaseDirectory, $"rsa-{bits}.pem");
        if (!File.Exists(path))
            Generate(bits, path);

        var key = RSA.Create();
        key.ImportFromPem(File.ReadAllText(path));
        return key;
    }

    private static void Generate(int bits, string path)
    {
        using var key = RSA.Create(bits);
        var draft = $"{path}.{Environment.ProcessId}";
        File.WriteAllText(draft, key.ExportPkcs8PrivateKeyPem());
        try
        {
            File.Move(draft, path);
        }
        catch (IOException) when (File.Exists(path))
        {
            // Another instance was first, and may already have published its key.
            File.Delete(draft);
        }
    }
}
