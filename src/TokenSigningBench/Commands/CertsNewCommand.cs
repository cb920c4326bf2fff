using System.CommandLine;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Crypto.Certificates;
using TokenSigningBench.Crypto.Timing;
using TokenSigningBench.Output;

namespace TokenSigningBench.Commands;

internal sealed class CertsNewCommand : CommandWithExamples
{
    private readonly Option<string> _name = SharedOptions.Text(
        "--name",
        "NAME",
        "The files' name (default: signing, or encryption)"
    );
    private readonly Option<string> _use = SharedOptions.Text(
        "--use",
        "sig|enc",
        "For signing tokens, or for encrypting them",
        "sig"
    );
    private readonly Option<string> _out = new("--out")
    {
        Description = "The folder to write to",
        HelpName = "DIR",
        Required = true,
    };
    private readonly Option<bool> _force = new("--force")
    {
        Description = "Replace files of the same name, and keep them as FILE.old",
    };
    private readonly Option<bool> _json = SharedOptions.Json();
    private readonly NewKeyOptions _key;
    private readonly Terminal _terminal;

    public CertsNewCommand(Terminal terminal, ISampler sampler)
        : base("new", "Make a certificate to deploy: PFX, PEM certificate, encrypted PEM key and public JWKS.")
    {
        _terminal = terminal;
        Examples =
        [
            ("tsb certs new --key rsa-3072 --out keys", "Asks for the password"),
            ("tsb certs new --key ec-p256 --out keys --password-env PFX_PASSWORD", "For a script"),
        ];
        _key = new(this, terminal, sampler);
        AddAll(_name, _use, _out, _force, _json);
        SetAction(RunAsync);
    }

    private async Task<int> RunAsync(ParseResult parsed, CancellationToken cancellation)
    {
        var encrypts = Names.Choose("key use", parsed.GetRequiredValue(_use), ["sig", "enc"]) == "enc";
        var name = parsed.GetValue(_name) ?? (encrypts ? "encryption" : "signing");
        var order = _key.Read(parsed, parsed.GetRequiredValue(_out), name) with
        {
            ForEncryption = encrypts,
            Force = parsed.GetValue(_force),
        };
        var (issued, cost) = await _key.IssueAsync(parsed, order, cancellation);
        _terminal.Show(parsed.GetValue(_json), issued, () => CertificateReport.Build(issued, cost));
        return ExitCode.Done;
    }
}
