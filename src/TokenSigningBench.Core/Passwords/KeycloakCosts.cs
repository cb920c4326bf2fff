namespace TokenSigningBench.Core.Passwords;

/// <summary>
/// How much longer Keycloak takes than the native code that we time, because its hashes are pure Java.
/// From its CPU time per login, one core, warm; batches spread by about 20%.
/// </summary>
public static class KeycloakCosts
{
    public const string Source = "Keycloak 26.7.3 on JDK 25 against OpenSSL 3.0, AMD Zen 3, December 2026";

    public const double RsaFactor = 1.5;

    /// <summary>Null for a scheme that was not compared. Argon2's ranged from 2 to 2.5, and the slow end is the safe one.</summary>
    public static double? HashFactor(string scheme) =>
        scheme == Pbkdf2Scheme.Sha256.Name ? 3.1
        : scheme == Argon2Scheme.Id.Name ? 2.5
        : null;
}
