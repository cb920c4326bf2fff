using System.CommandLine;
using TokenSigningBench.Audit.Inputs;
using TokenSigningBench.Output;

namespace TokenSigningBench.Commands;

/// <summary><c>--cert</c> and its password. It takes any form of key that <c>diagnose</c> reads.</summary>
internal sealed class CertificateOptions
{
    private readonly SecretOptions _password;

    public CertificateOptions(Command command, string description)
    {
        command.Add(File = SharedOptions.Text("--cert", "FILE", description));
        _password = new(command, "password", "its password");
    }

    public Option<string> File { get; }

    /// <summary>
    /// The file's signing key, preferably one with its private half; null if there is no <c>--cert</c>.
    /// </summary>
    public FoundKey? Read(ParseResult parsed, Terminal terminal)
    {
        if (parsed.GetValue(File) is not { } path)
            return null;

        var passwords = _password.ForInputs(parsed, terminal);
        var setup = Invocation.Interruptibly(
            parsed,
            cancellation => InputReader.Read(InputSource.FromKeyPath(path), passwords, cancellation)
        );
        var keys = setup.RequireSomething().Keys.Where(key => key.Use == FoundKey.ForSigning);
        return keys.OrderBy(key => (key.Signs != true, key.Load is null)).FirstOrDefault()
            ?? throw new InputException("--cert holds no signing key. Give a PFX, a PEM file or a JWK.");
    }
}
