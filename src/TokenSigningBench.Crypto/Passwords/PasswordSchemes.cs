using TokenSigningBench.Common.Text;

namespace TokenSigningBench.Crypto.Passwords;

/// <summary>The catalogue of password schemes.</summary>
public static class PasswordSchemes
{
    public static IReadOnlyList<PasswordScheme> All { get; } =
    [
        Pbkdf2Scheme.Sha1,
        Pbkdf2Scheme.Sha256,
        Pbkdf2Scheme.Sha512,
        BcryptScheme.Instance,
        Argon2Scheme.Id,
        Argon2Scheme.I,
        Argon2Scheme.D,
        ScryptScheme.Instance,
        .. SingleHashScheme.All,
        PlainTextScheme.Instance,
    ];

    /// <summary>
    /// Reads a setting as the command line spells it: <c>bcrypt:12</c>. A scheme alone means OWASP's minimum.
    /// </summary>
    public static HashSetting ParseSetting(string option, string text)
    {
        var parts = text.Split(':', 2);
        var scheme = Get(parts[0]);
        var setting = parts is [_, var cost]
            ? scheme.ParseCost(cost)
            : Owasp.Minimums.FirstOrDefault(m => m.Scheme == scheme.Name);
        return setting
            ?? throw new InputException(
                $"{option} '{text}' has no valid cost for {scheme.DisplayName}. Write it like {scheme.CostSyntax}."
            );
    }

    public static PasswordScheme? Find(string name) =>
        All.FirstOrDefault(scheme => scheme.Name.Equals(name, StringComparison.OrdinalIgnoreCase));

    public static PasswordScheme Get(string name) =>
        Find(name) ?? throw Names.Unknown("password scheme", name, All.Select(scheme => scheme.Name));

    /// <summary>The setting in words. It may come from a newer run, with a scheme that this version lacks.</summary>
    public static string Describe(HashSetting setting) => Find(setting.Scheme)?.Describe(setting) ?? setting.Scheme;
}
