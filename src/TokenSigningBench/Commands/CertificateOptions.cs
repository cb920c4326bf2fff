using System.CommandLine;
using System.Security.Cryptography;
using TokenSigningBench.Core;
using TokenSigningBench.Core.Keys;
using TokenSigningBench.Output;

namespace TokenSigningBench.Commands;

/// <summary><c>--cert</c> and its password.</summary>
internal sealed class CertificateOptions
{
    private readonly SecretOptions _password;

    public CertificateOptions(Command command, string description)
    {
        command.Add(File = SharedOptions.Text("--cert", "FILE", description));
        _password = new(command, "password", "its password");
    }

    public Option<string> File { get; }

    /// <summary>Returns a function that loads the key, or null if there is no <c>--cert</c>.</summary>
    public Func<SigningKey>? Load(ParseResult parsed, Terminal terminal)
    {
        if (parsed.GetValue(File) is not { } path)
            return null;

        var pfx = System.IO.File.ReadAllBytes(path);
        var password = _password.Read(parsed) ?? terminal.AskSecret?.Invoke($"Password for {path}:") ?? "";
        return () =>
        {
            try
            {
                return SigningKey.FromPfx(pfx, password);
            }
            catch (CryptographicException error)
            {
                throw new InputException($"{path} is not a PFX, or its password is wrong. Give the password with {_password.Usage}.", error);
            }
        };
    }
}
