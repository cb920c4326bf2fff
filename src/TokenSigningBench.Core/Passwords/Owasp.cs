namespace TokenSigningBench.Core.Passwords;

/// <summary>The minimum settings of OWASP's Password Storage Cheat Sheet. Every verdict on strength comes from this table.</summary>
public static class Owasp
{
    public const string Source = "OWASP Password Storage Cheat Sheet, 2026-08-17";

    public static IReadOnlyList<HashSetting> Minimums { get; } =
    [
        Pbkdf2Scheme.Sha1.At(1_400_000),
        Pbkdf2Scheme.Sha256.At(600_000),
        Pbkdf2Scheme.Sha512.At(220_000),
    ];

    public static IReadOnlyList<HashSetting> For(string scheme) => [.. Minimums.Where(minimum => minimum.Scheme == scheme)];

    /// <summary>Whether the setting is at least as costly, in every parameter, as one of its scheme's minimums.</summary>
    public static bool IsMet(HashSetting setting) => For(setting.Scheme).Any(minimum =>
        (setting.Iterations ?? 0) >= (minimum.Iterations ?? 0));
}
