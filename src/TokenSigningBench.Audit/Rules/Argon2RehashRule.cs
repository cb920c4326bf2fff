using TokenSigningBench.Common.Text;
using TokenSigningBench.Crypto.Passwords;

namespace TokenSigningBench.Audit.Rules;

/// <summary>
/// Keycloak hashes with the policy's passes, but compares a stored hash with the server's
/// (Argon2PasswordHashProvider.java).
/// </summary>
internal sealed class Argon2RehashRule : IRule
{
    public IEnumerable<Finding> Judge(RuleFacts facts) =>
        from realm in facts.Setup.Realms
        where realm.Policy is { MemoryKiB: not null } policy && policy.Iterations != ServerDefaults.Keycloak.Iterations
        select new Finding(
            "argon2-rehash-at-every-login",
            Severity.Info,
            $"The policy of realm {realm.Name} has hashIterations({realm.Policy!.Iterations}). "
                + $"Unless the server's own Argon2 option, by default {ServerDefaults.Keycloak.Iterations}, "
                + "is the same, Keycloak hashes and stores the password again at every login.",
            "Remove hashIterations from the policy, and set spi-password-hashing-argon2-iterations instead."
        );
}
