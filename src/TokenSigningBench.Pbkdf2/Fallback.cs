using TokenSigningBench.Pbkdf2.Native;

namespace TokenSigningBench.Pbkdf2;

/// <summary>The reasons for which the whole process must use the framework.</summary>
internal static class Fallback
{
    private static volatile string? s_reason = Fips.IsEnabled()
        ? "The system is in FIPS mode, and only its validated module may derive keys."
        : null;

    public static string? Reason => s_reason;

    public static void Trip(string reason) => s_reason ??= reason;
}
