using TokenSigningBench.Common.Text;
using TokenSigningBench.Crypto.Passwords;

namespace TokenSigningBench.Audit.Rules;

/// <summary>Libraries either cut a longer password short without a word, or refuse it.</summary>
internal sealed class BcryptLengthLimitRule : IRule
{
    public IEnumerable<Finding> Judge(RuleFacts facts)
    {
        if (
            facts.Setup.Hashes.Keys.Any(setting => setting.Scheme == BcryptScheme.Instance.Name)
            || facts.Setup.Realms.Any(realm => realm.PolicyNamesBcrypt)
        )
        {
            yield return new(
                "bcrypt-length-limit",
                Severity.Info,
                "bcrypt reads only the first 72 bytes of a password, which is fewer than 72 characters outside ASCII. "
                    + "Unless your application hashes it first, the rest is ignored or the password is refused.",
                "Refuse longer passwords when they are set, and put nothing in front of a password before hashing it. "
                    + "Or move to Argon2id."
            );
        }
    }
}
