using TokenSigningBench.Common.Text;

namespace TokenSigningBench.Audit.Rules;

/// <summary>
/// Only where it was measured to be faster, as on some systems one derivation gains nothing; and only for hashes in
/// Identity's own layout, as our hasher would refuse the right password for any other.
/// </summary>
internal sealed class FasterPbkdf2AvailableRule : IRule
{
    private const double LeastGain = 1.2;

    public IEnumerable<Finding> Judge(RuleFacts facts)
    {
        if (
            facts.Login is not { IsDotNet: true, ChecksPassword: true }
            || facts.Costs is not { Typical: { } hash, FastHashMs: { } fastMs }
        )
        {
            yield break;
        }

        var setup = facts.Setup;
        if (
            hash.Verify.Ms <= LeastGain * fastMs
            || 2 * setup.IdentityHashes.GetValueOrDefault(hash.Setting) <= hash.Count
        )
        {
            yield break;
        }

        var others =
            setup.Hashes.Values.Sum() - setup.IdentityHashes.Values.Sum() + setup.Inputs.Sum(input => input.UnreadRows);
        var caution =
            others == 0
                ? "There is nothing to migrate."
                : "But it reads only Identity's hashes, "
                    + $"and {Format.Count(others, "stored hash is", "stored hashes are")} not: "
                    + "if a hasher of your own checks those, "
                    + "keep it and let it call FastPasswordHasher for the rest, or their users are locked out.";
        yield return new(
            "faster-pbkdf2-available",
            Severity.Info,
            $"A check of {hash.Scheme.Describe(hash.Setting)} takes {Format.Time(hash.Verify.Ms)} "
                + $"with .NET's PBKDF2 and {Format.Time(fastMs)} with FastPbkdf2, for the same hashes.",
            "Add the TokenSigningBench.Pbkdf2.Identity package, "
                + $"and .AddFastPasswordHashing() to your AddIdentity call. {caution}",
            hash.Verify.Ms - fastMs
        );
    }
}
