using TokenSigningBench.Crypto.Signing;

namespace TokenSigningBench.Audit.Inputs;

/// <summary>
/// Joins the forms of one key (its certificate, its private half, its JWK, the tokens that it signed) into one entry.
/// </summary>
public static class KeyMerger
{
    public static IReadOnlyList<FoundKey> Merge(IReadOnlyList<FoundKey> found, IReadOnlyList<FoundToken> tokens)
    {
        // A key with no public part cannot be told to be the same as another.
        var keys = found.GroupBy(key => key.PublicId ?? new object()).Select(forms => forms.Aggregate(Join)).ToList();
        foreach (var token in tokens.DistinctBy(token => (token.Algorithm, token.KeyId, token.Key)))
        {
            var signer = new FoundKey(token.Key)
            {
                Source = token.Source,
                Algorithms = [token.Algorithm],
                Signs = true,
            };
            var index = keys.FindIndex(key =>
                token.IsSignedBy(key) || (key is { Public: null, Signs: true } && key.Spec == token.Key)
            );
            if (index >= 0)
                keys[index] = Join(keys[index], signer);
            else
                keys.Add(signer);
        }

        return keys;
    }

    /// <summary>
    /// What only the other inputs can tell: a CA's certificate is no token key, and beside a signing key an
    /// encipherment-only one is for encryption.
    /// </summary>
    public static IReadOnlyList<FoundKey> AssignRoles(IReadOnlyList<FoundKey> keys)
    {
        var own = keys.Where(key => key.Signs == true || !IsChain(key, keys)).ToList();
        return own.Exists(key => key.Use == FoundKey.ForSigning && !key.OnlyEnciphers)
            ? [.. own.Select(key => key.OnlyEnciphers ? key with { Use = FoundKey.ForEncryption } : key)]
            : own;
    }

    /// <summary>
    /// Where a realm's signer is outside its export, it is the published key of that algorithm that the export lacks.
    /// An export without key material shows its keys only by their kind, so each of those accounts for one published
    /// key of that kind.
    /// </summary>
    public static IReadOnlyList<FoundKey> FindOutsideSigner(IReadOnlyList<FoundKey> keys, string algorithm)
    {
        var published = keys.Where(key => key is { Signs: null, Encrypts: false, KeyIds.Count: > 0 }).ToList();
        int Exported(KeySpec spec) =>
            keys.Count(key =>
                key is { Public: null, Signs: false } && key.Spec == spec && key.Algorithms.Contains(algorithm)
            );
        var lacking = published
            .Where(key => key.Algorithms.Contains(algorithm))
            .GroupBy(key => key.Spec)
            .Where(kind => kind.Count() > Exported(kind.Key))
            .ToList();
        List<FoundKey> candidates = lacking is [var onlyKind] ? [.. onlyKind] : [];

        // Several candidates of one kind cost the same, but none of them is known to sign.
        bool? Signs(FoundKey key) =>
            !candidates.Contains(key) ? false
            : candidates.Count == 1 ? true
            : null;
        return [.. keys.Select(key => published.Contains(key) ? key with { Signs = Signs(key) } : key)];
    }

    /// <summary>Whether the certificate is only there because it issued another.</summary>
    public static bool IsChain(FoundKey key, IReadOnlyList<FoundKey> all) =>
        key.Certificate is { IsAuthority: true } certificate
        && all.Any(other =>
            other.Certificate is { } issued
            && issued.Issuer == certificate.Subject
            && issued.Subject != certificate.Subject
        )
        && !all.Any(other => other.HasPrivateKey && other.PublicId == key.PublicId);

    private static FoundKey Join(FoundKey first, FoundKey second) =>
        first with
        {
            HasPrivateKey = first.HasPrivateKey || second.HasPrivateKey,
            Primes = Math.Max(first.Primes, second.Primes),
            Load = second.Holder is null ? first.Load ?? second.Load : second.Load,
            Holder = second.Holder ?? first.Holder,
            Use =
                second.Signs != true && (first.Encrypts || second.Encrypts)
                    ? FoundKey.ForEncryption
                    : FoundKey.ForSigning,
            Algorithms = [.. first.Algorithms.Union(second.Algorithms)],
            KeyIds = [.. first.KeyIds.Union(second.KeyIds)],

            // A renewed certificate often keeps its key.
            Certificate = new[] { first.Certificate, second.Certificate }.MaxBy(certificate => certificate?.NotAfter),
            Pfx = first.Pfx ?? second.Pfx,
            PfxSource = first.Pfx is null && second.Pfx is not null ? second.Source : first.PfxSource,
            Signs = second.Signs == true ? true : first.Signs ?? second.Signs,
        };
}
