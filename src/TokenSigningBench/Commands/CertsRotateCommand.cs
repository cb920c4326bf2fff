using System.CommandLine;
using TokenSigningBench.Audit.Inputs;
using TokenSigningBench.Audit.Rotation;
using TokenSigningBench.Client;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Crypto.Servers;
using TokenSigningBench.Crypto.Timing;
using TokenSigningBench.Output;

namespace TokenSigningBench.Commands;

internal sealed class CertsRotateCommand : CommandWithExamples
{
    private static readonly TimeSpan LongestWait = TimeSpan.FromDays(3650);

    private readonly Option<string> _from = new("--from")
    {
        Description = "The key in use: a certificate, a JWKS or the server's URL",
        HelpName = "FILE|URL",
        Required = true,
    };
    private readonly Option<string> _server = SharedOptions.Text(
        "--server",
        string.Join('|', ServerProfiles.All.Select(server => server.Name)),
        "Whose steps to print (default: what --from shows)"
    );
    private readonly Option<string> _use = SharedOptions.Text(
        "--use",
        "sig|enc",
        "Whether the key signs tokens or encrypts them (default: what --from shows)"
    );

    // Twice IdentityModel's 12 hours between refreshes, and OpenIddict's lifetime of a refresh token, which it signs.
    private readonly Option<string> _cache = SharedOptions.Text(
        "--jwks-cache",
        "TIME",
        "The longest that a client or API keeps the JWKS",
        "24h"
    );
    private readonly Option<string> _lifetime = SharedOptions.Text(
        "--token-lifetime",
        "TIME",
        "The longest that a token is used",
        "14d"
    );
    private readonly Option<string> _out = SharedOptions.Text("--out", "DIR", "The folder for the new key", "keys");
    private readonly Option<string> _name = SharedOptions.Text(
        "--name",
        "NAME",
        "The files' name (default: signing-<date>, or encryption-<date>)"
    );
    private readonly Option<bool> _json = SharedOptions.Json();
    private readonly AuthorityOption _authority = new();
    private readonly NewKeyOptions _key;
    private readonly SecretOptions _oldPassword;
    private readonly Terminal _terminal;

    public CertsRotateCommand(Terminal terminal, ISampler sampler)
        : base(
            "rotate",
            "Change a signing or encryption key without logging anyone out: "
                + "a new key, and dated phases with the code for each."
        )
    {
        _terminal = terminal;
        Examples =
        [
            (
                "tsb certs rotate --from https://login.example.com --key ec-p256 --server openiddict",
                "Asks for the new files' password"
            ),
            ("tsb certs rotate --from old.crt --server duende --token-lifetime 12h", "Retires the old key sooner"),
            ("tsb certs rotate --from encryption.crt --server openiddict", "OpenIddict's encryption certificate"),
        ];
        AddAll(_from, _server, _use, _cache, _lifetime, _out, _name, _authority, _json);
        _key = new(this, terminal, sampler);
        _oldPassword = new(this, "from-password", "the password of --from");
        SetAction(RunAsync);
    }

    private static TimeSpan Wait(ParseResult parsed, Option<string> option)
    {
        var ms = Quantity.Milliseconds(option.Name, parsed.GetRequiredValue(option));
        return ms <= LongestWait.TotalMilliseconds
            ? TimeSpan.FromMilliseconds(ms)
            : throw new InputException($"{option.Name} is over the limit of {LongestWait.Days}d. Give a shorter time.");
    }

    private async Task<int> RunAsync(ParseResult parsed, CancellationToken cancellation)
    {
        var now = DateTimeOffset.UtcNow;
        var use = parsed.GetValue(_use) is { } given
            ? Names.Choose("key use", given, [FoundKey.ForSigning, FoundKey.ForEncryption])
            : null;
        var (cacheTime, lifetime) = (Wait(parsed, _cache), Wait(parsed, _lifetime));
        var named = parsed.GetValue(_server) is { } name ? ServerProfiles.Get(name) : null;
        var old = await ReadOldAsync(parsed, cancellation);
        var server =
            named
            ?? old.Clues.Where(clue => clue.Server is not null).MinBy(clue => clue.IsWeak)?.Server
            ?? throw new InputException(
                $"--from does not show which server it is, and the steps differ. Give --server {_server.HelpName}."
            );

        var encrypts = use is null ? EncryptionRotation.IsMeantBy(old) : use == FoundKey.ForEncryption;
        if (encrypts)
            parsed.RefuseUnused([_cache], "on an encryption key, which is not in the JWKS");

        var fileName = parsed.GetValue(_name) ?? $"{(encrypts ? "encryption" : "signing")}-{Format.Date(now)}";
        var certificate = _key.Read(parsed, parsed.GetRequiredValue(_out), fileName) with { ForEncryption = encrypts };
        RotationOrder order = encrypts
            ? new EncryptionRotation(server, old, certificate, lifetime)
            : new SigningRotation(server, old, certificate, cacheTime, lifetime);
        order.Validate();
        var issued = server.MakesOwnKeys ? null : (await _key.IssueAsync(parsed, certificate, cancellation)).Issued;
        var plan = order.Plan(issued, now);
        _terminal.Show(parsed.GetValue(_json), plan, () => RotationReport.Build(plan));
        return ExitCode.Done;
    }

    private async Task<Setup> ReadOldAsync(ParseResult parsed, CancellationToken cancellation)
    {
        var from = parsed.GetRequiredValue(_from);
        if (!from.Contains("://", StringComparison.Ordinal))
        {
            return Invocation
                .Interruptibly(
                    parsed,
                    token =>
                        InputReader.Read(
                            InputSource.FromKeyPath(from),
                            _oldPassword.ForInputs(parsed, _terminal),
                            token
                        )
                )
                .RequireSomething();
        }

        using var http = new TimedHttpClient(_authority.Read(parsed));
        var provider = await Provider.DiscoverAsync(http, Trust.ParseHttp(_from.Name, from), cancellation);
        return Setup.Of([await provider.ReadKeysAsync(http, cancellation)]);
    }
}
