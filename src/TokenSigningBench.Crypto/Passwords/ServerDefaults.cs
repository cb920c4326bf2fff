namespace TokenSigningBench.Crypto.Passwords;

/// <summary>The hash settings that servers use when nobody chooses one.</summary>
public static class ServerDefaults
{
    /// <summary>Keycloak's PBKDF2 iterations until version 24, and the count in most published studies.</summary>
    public const int LegacyKeycloakIterations = 27_500;

    /// <summary>ASP.NET Core Identity, .NET 7 to 10 (PasswordHasher.cs).</summary>
    public static HashSetting AspNetCoreIdentity { get; } = Pbkdf2Scheme.Sha512.At(100_000);

    public static HashSetting LegacyKeycloak { get; } = Pbkdf2Scheme.Sha256.At(LegacyKeycloakIterations);

    /// <summary>Keycloak 25 and later, outside FIPS mode.</summary>
    public static HashSetting Keycloak { get; } = Argon2Scheme.Id.At(7_168, 5);

    /// <summary>
    /// Our reference server's hash for client secrets, which is ASP.NET Core Identity's older default.
    /// </summary>
    public static HashSetting ClientSecret { get; } = Pbkdf2Scheme.Sha256.At(10_000);

    /// <summary>Who uses or asks for exactly this setting, if anyone does.</summary>
    public static string? Note(HashSetting setting)
    {
        if (setting == AspNetCoreIdentity)
            return "ASP.NET Core Identity";
        if (setting == LegacyKeycloak)
            return "Keycloak 23 and older";
        if (setting == Keycloak)
            return "Keycloak 25 and later; OWASP minimum";
        return Owasp.Minimums.Contains(setting) ? "OWASP minimum" : null;
    }
}
