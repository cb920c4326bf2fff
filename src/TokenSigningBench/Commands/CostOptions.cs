using System.CommandLine;
using TokenSigningBench.Benchmarks;
using TokenSigningBench.Core.Costs;
using TokenSigningBench.Core.Inputs;
using TokenSigningBench.Core.Passwords;
using TokenSigningBench.Core.Servers;
using TokenSigningBench.Core.Signing;
using TokenSigningBench.Core.Sizing;
using TokenSigningBench.Core.Text;

namespace TokenSigningBench.Commands;

/// <param name="Changes">Each way to make a part cheaper, and the factor by which it would.</param>
internal sealed record TimedCosts(CostModel Model, HashSetting Hash, IReadOnlyList<(string Name, string Part, double Factor)> Changes);

/// <summary>The options that say what a request is made of, and the costs that follow from them and the inputs.</summary>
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
    private readonly Option<string> _overhead = SharedOptions.Text(
        "--login-overhead",
        "TIME",
        "A login's CPU time besides cryptography (default: our lab's)"
    );

    public IReadOnlyList<Option> All => [_key, _hash, _hasher, _secretHash, _overhead];

    public HashSetting? Hash(ParseResult parsed) =>
        parsed.GetValue(_hash) is { } text ? PasswordSchemes.ParseSetting(_hash.Name, text) : null;

    public TimedCosts Measure(
        ParseResult parsed,
        Setup setup,
        LoginModel login,
        CostSources sources,
        Goal goal,
        List<string> assumptions,
        CancellationToken cancellation
    )
    {
        OptimizedBuild.Require(typeof(CostMeter).Assembly);
        var (found, fast, usual) = (
            CostMeter.Measure(setup, withReload: false, cancellation),
            parsed.WantsFastHasher(_hasher),
            KeySpec.Rsa(KeySpec.MinimumRsaBits)
        );
        var givenHash = Hash(parsed);
        var givenKey = parsed.GetValue(_key) is { } name ? SigningAlgorithms.ParseKey(name) : found.Signer?.Spec;
        var setting =
            givenHash
            ?? found.Typical?.Setting
            ?? (login.Server == KeycloakProfile.Instance ? ServerDefaults.Keycloak : ServerDefaults.AspNetCoreIdentity);
        var secret = parsed.GetValue(_secretHash) switch
        {
            null => login.Server == OpenIddictProfile.Instance ? ServerDefaults.ClientSecret : null,
            "none" => null,
            var given => PasswordSchemes.ParseSetting(_secretHash.Name, given),
        };

        SizedCost HashCost(bool withFast) =>
            givenHash is null && found.Hashes.Count > 0 ? sources.Hash(found.Hashes, withFast) : sources.Hash(setting, withFast);
        var isRemote = (goal.SignerLatencyMs ?? goal.SignerQuota) is not null;
        var model = new CostModel(
            login,
            HashCost(fast),
            isRemote ? null : sources.Sign(givenKey ?? usual),
            sources.Sign(found.Decrypter?.Spec ?? usual),
            secret is null ? null : sources.Hash(secret, fast)
        )
        {
            LoginOverheadMs = parsed.Read(_overhead, Quantity.Milliseconds),
        };

        assumptions.Add(login.Assumption);
        assumptions.AddRange(
            new[]
            {
                (givenHash ?? found.Typical?.Setting) is null
                    ? $"The hash is the server's default, {PasswordSchemes.Describe(setting)}. Set it with --hash."
                    : null,
                givenKey is null && !isRemote ? "The key is RSA-2048. Set it with --key." : null,
                parsed.GetValue(_secretHash) is null
                    ? $"Client secrets are {(secret is null ? "not hashed slowly" : $"hashed with {PasswordSchemes.Describe(secret)}")}. "
                        + "Set that with --client-secret-hash."
                    : null,
                "A default overhead is another server's. For your own, run tsb load and give the run with --from.",
            }.OfType<string>()
        );

        List<(string Name, string Part, double Factor)> changes = [];
        if (model.Sign is { } sign)
        {
            changes.AddRange(
                new[] { usual, KeySpec.Ec(256) }
                    .Where(key => key != (givenKey ?? usual))
                    .Select(key => ($"Sign with {key}", CostPart.Signing, sources.Sign(key).Ms / sign.Ms))
            );
        }
        if (!fast && login.Server != KeycloakProfile.Instance && PasswordSchemes.Get(setting.Scheme) is Pbkdf2Scheme)
            changes.Add(("The same hashes with FastPbkdf2", CostPart.Hash, HashCost(withFast: true).Ms / model.Hash.Ms));
        return new(model, setting, changes);
    }
}
