using TokenSigningBench.Audit.Inputs;
using TokenSigningBench.Crypto.Passwords;
using TokenSigningBench.Crypto.Servers;
using TokenSigningBench.Crypto.Signing;
using TokenSigningBench.Crypto.Timing;

namespace TokenSigningBench.Audit.Costs;

/// <param name="Sign">One private-key operation; null for a key that we cannot time.</param>
public sealed record KeyCost(FoundKey Key, UnitCost? Sign)
{
    /// <summary>For a key that a token or the system's store holds.</summary>
    public IReadOnlyList<SignerRate>? Rates { get; init; }

    public KeySpec Spec => Key.Spec;

    public string PfxSource => Key.PfxSource ?? Key.Source;

    /// <summary>The key and where it came from, as findings name it.</summary>
    public string Title => $"The {Spec} key in {Key.Source}";
}

/// <param name="Count">How many stored hashes have the setting; zero for a realm's policy that none has.</param>
public sealed record HashCost(HashSetting Setting, long Count, UnitCost Verify)
{
    public PasswordScheme Scheme => PasswordSchemes.Get(Setting.Scheme);
}

/// <summary>What the keys and hashes of a set-up cost on this machine.</summary>
/// <param name="Hashes">The commonest first.</param>
public sealed record UnitCosts(IReadOnlyList<KeyCost> Keys, IReadOnlyList<HashCost> Hashes)
{
    /// <summary>The hashes of clients' secrets, the commonest first.</summary>
    public IReadOnlyList<HashCost> ClientSecrets { get; init; } = [];

    /// <summary>A signature with the key that an oversized one is compared with.</summary>
    public double RecommendedKeyMs { get; init; }

    /// <summary>An operation with RSA-2048, which is taken to decrypt unless the inputs show another key.</summary>
    public double UsualRsaMs { get; init; }

    /// <summary>A check of the commonest hash by FastPbkdf2, if that is PBKDF2.</summary>
    public double? FastHashMs { get; init; }

    /// <summary>What signed here.</summary>
    public CryptoLibrary? Library { get; init; }

    /// <summary>What the server has loaded, if it was watched.</summary>
    public CryptoLibrary? ServerLibrary { get; init; }

    /// <summary>The server signs with other code than we timed.</summary>
    public bool LibrariesDiffer => ServerLibrary is not null && ServerLibrary != Library;

    /// <summary>What loading the signing key from a PFX adds to a signature.</summary>
    public double? ReloadMs { get; init; }

    /// <summary>The key that the inputs show to sign; else the costliest that could, a private one first.</summary>
    public KeyCost? Signer =>
        Keys.Where(key => key is { Key: { Use: FoundKey.ForSigning, Signs: not false }, Sign: not null })
            .OrderByDescending(key =>
                (
                    key.Spec.Type != KeyTypes.Symmetric,
                    key.Key.Signs == true,
                    key.Rates is not null,
                    key.Key.HasPrivateKey,
                    key.Sign?.Ms
                )
            )
            .FirstOrDefault();

    public KeyCost? Decrypter =>
        Keys.Where(key => key is { Key.Use: FoundKey.ForEncryption, Spec.Type: KeyTypes.Rsa, Sign: not null })
            .MaxBy(key => key.Sign?.Ms);

    /// <summary>The hash that most logins check.</summary>
    public HashCost? Typical => Hashes.Count > 0 ? Hashes[0] : null;

    /// <summary>
    /// The operations of a login with these keys and the commonest hashes of a password and of a client's secret.
    /// </summary>
    public OperationCosts On(ServerProfile server)
    {
        var hash = Typical is { } typical ? OperationCost.Of(server, typical.Setting, typical.Verify) : null;
        var secret = ClientSecrets is [var commonest, ..]
            ? OperationCost.Of(server, commonest.Setting, commonest.Verify)
            : null;
        if (Signer is not { Sign: { } sign } signer)
            return new(hash, Secret: secret);

        var usual = OperationCost.Of(
            server,
            KeySpec.Rsa(KeySpec.MinimumRsaBits),
            new(UsualRsaMs, TimingSource.StandIn)
        );
        var decrypt = Decrypter is { Sign: { } cost } key
            ? OperationCost.Of(server, key.Spec, cost)
            : usual with
            {
                What = $"{usual.What} (assumed)",
            };
        return new(hash, OperationCost.Of(server, signer.Spec, sign), decrypt, secret);
    }
}
