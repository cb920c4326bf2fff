using TokenSigningBench.Core.Text;

namespace TokenSigningBench.Core.Diagnosis.Rules;

/// <summary>Only where it was measured to be faster: on some systems one derivation gains nothing.</summary>
internal sealed class FasterPbkdf2AvailableRule : IRule
{
    public IEnumerable<Finding> Judge(Evidence evidence)
    {
        if (
            evidence is { Login: { IsDotNet: true, ChecksPassword: true }, Costs: { Typical: { } hash, FastHashMs: { } fastMs } }
            && hash.Verify.Ms > 1.2 * fastMs
        )
        {
            yield return new(
                "faster-pbkdf2-available",
                Severity.Info,
                $"A check of {hash.Scheme.Describe(hash.Setting)} takes {Format.Time(hash.Verify.Ms)} "
                    + $"with .NET's PBKDF2 and {Format.Time(fastMs)} with FastPbkdf2, for the same hashes.",
                "Add the TokenSigningBench.Pbkdf2.Identity package and call services.AddFastPasswordHasher<TUser>(). "
                    + "There is nothing to migrate.",
                hash.Verify.Ms - fastMs
            );
        }
    }
}
