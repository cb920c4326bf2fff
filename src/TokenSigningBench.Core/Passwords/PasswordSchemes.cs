namespace TokenSigningBench.Core.Passwords;

/// <summary>The catalogue of password schemes.</summary>
public static class PasswordSchemes
{
    public static IReadOnlyList<PasswordScheme> All { get; } =
    [
        Pbkdf2Scheme.Sha1,
        Pbkdf2Scheme.Sha256,
        Pbkdf2Scheme.Sha512,
    ];

    public static PasswordScheme? Find(string name) =>
        All.FirstOrDefault(scheme => scheme.Name.Equals(name, StringComparison.OrdinalIgnoreCase));

    public static PasswordScheme Get(string name) =>
        Find(name) ?? throw Names.Unknown("password scheme", name, All.Select(scheme => scheme.Name));

    /// <summary>The setting in words. It may come from a newer run, with a scheme that this version lacks.</summary>
    public static string Describe(HashSetting setting) => Find(setting.Scheme)?.Describe(setting) ?? setting.Scheme;
}
