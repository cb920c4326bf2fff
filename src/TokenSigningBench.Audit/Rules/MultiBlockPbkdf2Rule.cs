using TokenSigningBench.Common.Text;
using TokenSigningBench.Crypto.Passwords;

namespace TokenSigningBench.Audit.Rules;

/// <summary>
/// The defender computes every block of the output. An attacker needs only the first to reject a guess.
/// </summary>
internal sealed class MultiBlockPbkdf2Rule : IRule
{
    public IEnumerable<Finding> Judge(RuleFacts facts) =>
        from wide in facts.HashesWhere(hash => hash.Scheme is Pbkdf2Scheme pbkdf2 && pbkdf2.Blocks(hash.Setting) > 1)
        let scheme = (Pbkdf2Scheme)wide.Scheme
        let setting = wide.Members[0].Setting
        select new Finding(
            "multi-block-pbkdf2",
            Severity.Warning,
            $"{wide.Who}, with {setting.DerivedBytes} bytes of output. "
                + $"Past {scheme.HashBytes} bytes each block repeats all the iterations, "
                + $"so you compute {scheme.Blocks(setting)} blocks and an attacker one.",
            $"Derive at most {scheme.HashBytes} bytes, or move to PBKDF2-SHA512 or Argon2id, "
                + "and spend the time on a higher cost.",
            wide.PerLogin(hash => hash.Verify.Ms * (1 - (1.0 / scheme.Blocks(hash.Setting))))
        );
}
