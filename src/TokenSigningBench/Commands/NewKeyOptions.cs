using System.CommandLine;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Crypto.Certificates;
using TokenSigningBench.Crypto.Signing;
using TokenSigningBench.Crypto.Timing;
using TokenSigningBench.Output;

namespace TokenSigningBench.Commands;

/// <summary>The options of a certificate to deploy, and the dialogue in which it is made.</summary>
internal sealed class NewKeyOptions
{
    private readonly Option<string> _key = SharedOptions.Text(
        "--key",
        "KEY",
        "rsa-2048, rsa-3072, rsa-4096, ec-p256, ec-p384 or ec-p521",
        RecommendedKey.Spec.Name
    );
    private readonly Option<string> _hash = SharedOptions.Text(
        "--hash",
        "HASH",
        "The certificate's own signature: sha256, sha384 or sha512. It does not affect tokens"
    );
    private readonly Option<string> _subject = SharedOptions.Text(
        "--subject",
        "NAME",
        "The certificate's subject (default: CN=<name>)"
    );
    private readonly Option<int> _days = TypedOption.Count(
        "--days",
        "How long it is valid",
        least: 1,
        most: 36_500,
        byDefault: 730
    );
    private readonly Option<bool> _legacy = new("--legacy")
    {
        Description = "Protect the PFX with 3DES, for Windows Server 2016",
    };
    private readonly SecretOptions _password;
    private readonly Terminal _terminal;
    private readonly ISampler _sampler;

    public NewKeyOptions(Command command, Terminal terminal, ISampler sampler)
    {
        (_terminal, _sampler) = (terminal, sampler);
        Array.ForEach<Option>([_key, _hash, _subject, _days, _legacy], command.Add);
        _password = new(command, "password", "the new files' password");
    }

    public NewCertificate Read(ParseResult parsed, string folder, string name) =>
        new(
            SigningAlgorithms.ParseKey(parsed.GetRequiredValue(_key)),
            folder,
            name,
            parsed.GetValue(_subject) ?? name,
            parsed.GetValue(_days),
            parsed.GetValue(_hash),
            Legacy: parsed.GetValue(_legacy)
        );

    /// <returns>With a sentence on what the key costs, if it is large enough to need one.</returns>
    public async Task<(IssuedCertificate Issued, string? Cost)> IssueAsync(
        ParseResult parsed,
        NewCertificate order,
        CancellationToken cancellation
    )
    {
        order.Validate();
        var password = _password.Read(parsed) ?? AskTwice();
        if (password.Length == 0)
        {
            throw new InputException(
                "The password is empty, which would leave the private key unprotected. Choose one."
            );
        }

        var cost = CostOfOversized(order.Key);
        var issued = await ProgressDisplay.SpinAsync(
            _terminal,
            progress =>
            {
                progress($"Generating the {order.Key} key");
                return order.IssueAsync(password, DateTimeOffset.UtcNow, cancellation);
            }
        );
        return (issued, cost);
    }

    private string AskTwice()
    {
        var ask =
            _terminal.AskSecret
            ?? throw new InputException(
                $"The new files need a password, and there is no default. Give {_password.Usage}."
            );
        var password = ask("Password for the new files:");
        return password == ask("Again:")
            ? password
            : throw new InputException("The two passwords differ, so nothing was written. Try again.");
    }

    // Said before the key is made, which at these sizes takes long enough to think again.
    private string? CostOfOversized(KeySpec key)
    {
        if (key is not { Type: KeyTypes.Rsa, Bits: > KeySpec.LargestUsualRsaBits })
            return null;

        var usual = RecommendedKey.Spec;
        var timer = new SigningTimer(_sampler, Effort.Brief);
        var (timing, usualMs) = (timer.TimeStandIn(key), timer.TimeStandIn(usual).Ms);
        var cost =
            $"Each signature with {key} costs {Format.Time(timing.Ms)} ({timing.Source.InWords()}): "
            + $"{Format.Times(timing.Ms / usualMs)} that of {usual}. {RecommendedKey.WhyRsa} "
            + KeySpec.EmptySignatureWarning;
        _terminal.Warn(cost);
        return cost;
    }
}
