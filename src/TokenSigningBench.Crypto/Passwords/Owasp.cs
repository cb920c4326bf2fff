namespace TokenSigningBench.Crypto.Passwords;

/// <summary>
/// The minimum settings of OWASP's Password Storage Cheat Sheet. Every verdict on strength comes from this table.
/// </summary>
public static class Owasp
{
    public const string Source = "OWASP Password Storage Cheat Sheet, 2026-08-17";

    public static IReadOnlyList<HashSetting> Minimums { get; } =
    [
        Pbkdf2Scheme.Sha1.At(1_400_000),
        Pbkdf2Scheme.Sha256.At(600_000),
        Pbkdf2Scheme.Sha512.At(220_000),
        BcryptScheme.Instance.At(10),
        Argon2Scheme.Id.At(47_104, 1),
        Argon2Scheme.Id.At(19_456, 2),
        Argon2Scheme.Id.At(12_288, 3),
        Argon2Scheme.Id.At(9_216, 4),
        Argon2Scheme.Id.At(7_168, 5),
        ScryptScheme.Instance.At(17, 8, 1),
        ScryptScheme.Instance.At(16, 8, 2),
        ScryptScheme.Instance.At(15, 8, 3),
        ScryptScheme.Instance.At(14, 8, 5),
        ScryptScheme.Instance.At(13, 8, 10),
    ];

    public static IReadOnlyList<HashSetting> For(string scheme) =>
        [.. Minimums.Where(minimum => minimum.Scheme == scheme)];

    /// <summary>
    /// Whether the setting is at least as costly as one of its scheme's minimums: in memory, and in passes over it.
    /// </summary>
    public static bool IsMet(HashSetting setting) => For(setting.Scheme).Any(minimum => Reaches(setting, minimum));

    private static bool Reaches(HashSetting setting, HashSetting minimum)
    {
        if (minimum.MemoryKiB is null)
            return (setting.Iterations ?? setting.Cost) >= (minimum.Iterations ?? minimum.Cost);

        // scrypt's passes over its memory are its p.
        static int? Passes(HashSetting hash) => hash.Iterations ?? hash.Parallelism;
        return setting.MemoryKiB >= minimum.MemoryKiB && Passes(setting) >= Passes(minimum);
    }
}
