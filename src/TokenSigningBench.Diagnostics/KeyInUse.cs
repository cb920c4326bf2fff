using TokenSigningBench.Audit.Costs;
using TokenSigningBench.Audit.Inputs;
using TokenSigningBench.Client;
using TokenSigningBench.Common.Text;

namespace TokenSigningBench.Diagnostics;

/// <summary>
/// Which of a live server's keys signs. A JWKS also holds keys that are retired or announced, and only a token tells.
/// </summary>
internal sealed class KeyInUse
{
    private const int MostListed = 5;

    private readonly List<KeyCost> _candidates;
    private readonly List<KeyCost> _shown;

    public KeyInUse(UnitCosts costs)
    {
        _candidates = [.. costs.Keys.Where(key => key.Key is { Use: FoundKey.ForSigning, Signs: not false })];
        _shown = _candidates.FindAll(key => key.Key.Signs == true);

        // Where the candidates are of one kind, a login costs the same whichever signs.
        var isCostOpen = _shown.Count == 0 && _candidates.DistinctBy(key => key.Spec).Count() > 1;
        bool IsSetAside(KeyCost key) => IsOnlyPublished(key) && (IsKnown ? !_shown.Contains(key) : isCostOpen);
        Costs = costs with
        {
            Keys =
            [
                .. costs.Keys.Select(key => IsSetAside(key) ? key with { Key = key.Key with { Signs = false } } : key),
            ],
        };
    }

    /// <summary>With no signer among the published keys that are not known to sign.</summary>
    public UnitCosts Costs { get; }

    public bool IsKnown => _shown.Count > 0;

    /// <summary>It is known, or there is only one that could sign.</summary>
    public bool HasOneAnswer => IsKnown || _candidates.Count == 1;

    public string InWords
    {
        get
        {
            if (!IsKnown)
            {
                var could = _candidates.Count == 0 ? "" : $" It could be {Names(_candidates, "or")}.";
                return $"No signed token was seen, so it cannot be known which key signs.{could} "
                    + "To tell, give one of its tokens beside the URL with --from-env NAME.";
            }

            var idle = _candidates.FindAll(key => IsOnlyPublished(key) && !_shown.Contains(key));
            var others = idle.Count == 0 ? "" : $" Also published, but not seen to sign: {Names(idle, "and")}.";
            return $"Tokens are signed by {Names(_shown, "and")}.{others}";
        }
    }

    /// <summary>The findings that hold, given what is known of each key's role.</summary>
    public IEnumerable<Finding> Findings(Func<UnitCosts, IEnumerable<Finding>> judge)
    {
        if (!IsKnown)
        {
            return judge(Costs)
                .Select(finding =>
                    finding.Id == "oversized-signing-key" && Costs.Signer is null ? IfItSigns(finding) : finding
                );
        }

        // Clients accept whatever a published key signs, so a weak one is a fault even when it is retired.
        var inUse = Costs with
        {
            Keys = [.. Costs.Keys.Where(key => key.Key.Signs != false || !IsOnlyPublished(key))],
        };
        return judge(inUse).Union(judge(Costs).Where(finding => finding.Id == "weak-signing-key"));
    }

    private static Finding IfItSigns(Finding finding) =>
        finding with
        {
            Severity = Severity.Info,
            Fix =
                "Nothing, if it is only published for old tokens. "
                + "To see whether it signs, give a token beside the URL with --from-env NAME.",
        };

    private static bool IsOnlyPublished(KeyCost key) =>
        key.Key is { Source: Provider.JwksSource, Use: FoundKey.ForSigning, HasPrivateKey: false };

    private static string Names(List<KeyCost> keys, string conjunction)
    {
        string[] more = keys.Count > MostListed ? [Format.Count(keys.Count - MostListed, "other")] : [];
        return Format.List(keys.Take(MostListed).Select(Name).Concat(more), conjunction);
    }

    private static string Name(KeyCost key)
    {
        var entry = KeyEntry.Of(key, signs: false);
        return $"the {entry.Name} key with {(entry.Kid is { } kid ? $"kid '{kid}'" : "no published kid")}";
    }
}
