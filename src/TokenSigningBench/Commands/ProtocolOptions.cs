using System.CommandLine;
using TokenSigningBench.Audit.Inputs;
using TokenSigningBench.Client;
using TokenSigningBench.Output;
using static TokenSigningBench.Commands.SharedOptions;

namespace TokenSigningBench.Commands;

/// <summary>What a client may require beyond a secret and a browser, which only <c>diagnose</c> can do.</summary>
internal sealed class ProtocolOptions
{
    private readonly Option<bool> _par = new("--par")
    {
        Description = "Push authorization requests (default: if the server requires it)",
    };
    private readonly Option<string> _key = Text(
        "--client-key",
        "FILE",
        "The client's private key for private_key_jwt: PEM, PFX or JWK"
    );
    private readonly Option<string> _keyId = Text(
        "--client-key-id",
        "KID",
        "The kid under which it is registered (default: the file's)"
    );
    private readonly Option<string> _algorithm = Text(
        "--client-key-algorithm",
        "ALG",
        "Such as PS256 (default: the key's usual one)"
    );
    private readonly InputOptions _inputs;

    public ProtocolOptions(Command command, InputOptions inputs)
    {
        _inputs = inputs;
        Array.ForEach<Option>([_par, _key, _keyId, _algorithm], command.Add);
    }

    /// <summary>The caller disposes its key.</summary>
    public async Task<ClientProtocol> ReadAsync(ParseResult parsed, Terminal terminal, CancellationToken cancellation)
    {
        var protocol = new ClientProtocol(_inputs.Flow(parsed), parsed.GetValue(_par));
        if (parsed.GetValue(_key) is not { } path)
        {
            parsed.RefuseUnused([_keyId, _algorithm], $"without {_key.Name}");
            return protocol;
        }

        // The value is not repeated, as it may be the key itself.
        if (!File.Exists(path) && !InputSource.NamesHeldKey(path))
            throw new InputException($"The file that {_key.Name} names does not exist. Give its path, not the key.");

        var file = await _inputs.ReadAsync(parsed, [.. InputSource.FromKeyPath(path)], terminal, cancellation);
        return protocol with { Key = ClientKey.From(file[0], parsed.GetValue(_keyId), parsed.GetValue(_algorithm)) };
    }
}
