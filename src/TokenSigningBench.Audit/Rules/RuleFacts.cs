using TokenSigningBench.Audit.Costs;
using TokenSigningBench.Audit.Inputs;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Crypto.Passwords;

namespace TokenSigningBench.Audit.Rules;

/// <summary>All that a rule may look at. Rules are pure functions of it.</summary>
/// <param name="BudgetMs">The longest that a password check should take.</param>
public sealed record RuleFacts(Setup Setup, UnitCosts Costs, LoginModel Login, double BudgetMs, DateTimeOffset Now)
{
    public IEnumerable<KeyCost> SigningKeys => Costs.Keys.Where(key => key.Key.Use == FoundKey.ForSigning);

    /// <summary>What this server does with these hashes when its setting changes.</summary>
    public string Rehashing(HashGroup hashes) =>
        Login.Server.Rehashing(isBuiltIn: hashes.Members.All(hash => Setup.IdentityHashes.ContainsKey(hash.Setting)));

    /// <summary>
    /// The matching hashes by scheme, so that a table with thousands of settings gets a few findings.
    /// </summary>
    public IEnumerable<HashGroup> HashesWhere(Func<HashCost, bool> matches) =>
        Costs
            .Hashes.Where(matches)
            .GroupBy(hash => hash.Scheme)
            .Select(group => new HashGroup(
                group.Key,
                [.. group],
                Costs.Hashes.Sum(hash => hash.Count),
                Login.ChecksPassword
            ));
}

/// <param name="Members">The commonest first.</param>
/// <param name="AllHashes">How many stored hashes there are, of any kind.</param>
public sealed record HashGroup(PasswordScheme Scheme, IReadOnlyList<HashCost> Members, long AllHashes, bool IsChecked)
{
    /// <summary>"3 of 5 hashes use PBKDF2-SHA512, 100,000 iterations".</summary>
    public string Who
    {
        get
        {
            var count = Members.Sum(member => member.Count);
            var subject =
                count == 0 ? "The realm's policy uses"
                : AllHashes == 1 ? "The hash uses"
                : $"{Format.Whole(count)} of {Format.Whole(AllHashes)} hashes {(count == 1 ? "uses" : "use")}";
            var others = Members.Count > 1 ? $" or {Format.Count(Members.Count - 1, "other setting")}" : "";
            return $"{subject} {Scheme.Describe(Members[0].Setting)}{others}";
        }
    }

    /// <summary>A saving per check, averaged over all users' logins; none in a flow that checks no password.</summary>
    public double PerLogin(Func<HashCost, double> savesMs) =>
        !IsChecked
            ? 0
            : Members.Sum(member => savesMs(member) * (AllHashes == 0 ? 1 : (double)member.Count / AllHashes));
}
