using System.CommandLine;
using TokenSigningBench.Capacity.Sizing;
using TokenSigningBench.Crypto.Passwords;
using TokenSigningBench.Crypto.Signing;

namespace TokenSigningBench.Commands;

/// <summary>The options that say what a request is made of.</summary>
internal sealed class CostOptions
{
    private readonly Option<string> _key = SharedOptions.Text(
        "--key",
        "KEY",
        "The signing key, such as rsa-4096 (default: the inputs', or rsa-2048)"
    );
    private readonly Option<string> _hash = SharedOptions.Text(
        "--hash",
        "SCHEME:COST",
        "The password hash (default: the inputs', or the server's own default)"
    );
    private readonly Option<string> _hasher = SharedOptions.Hasher();
    private readonly Option<string> _secretHash = SharedOptions.Text(
        "--client-secret-hash",
        "SCHEME:COST",
        "The client secrets' hash, or none (default: OpenIddict's PBKDF2, else none)"
    );
    private readonly Option<double?> _overhead = TypedOption.Time(
        "--login-overhead",
        "A login's CPU time besides cryptography (default: an ordinary application's)"
    );

    public IReadOnlyList<Option> All => [_key, _hash, _hasher, _secretHash, _overhead];

    public CostChoices Read(ParseResult parsed)
    {
        var secret = parsed.GetValue(_secretHash);
        return new(
            parsed.GetValue(_key) is { } key ? SigningAlgorithms.ParseKey(key) : null,
            parsed.GetValue(_hash) is { } hash ? PasswordSchemes.ParseSetting(_hash.Name, hash) : null,
            parsed.Choice<Hasher>(_hasher) ?? Hasher.Framework,
            HashesSecrets: secret is null ? null : secret != "none",
            secret is null or "none" ? null : PasswordSchemes.ParseSetting(_secretHash.Name, secret),
            parsed.GetValue(_overhead)
        );
    }
}
