using TokenSigningBench.Pbkdf2.Native;

namespace TokenSigningBench.Pbkdf2;

/// <summary>The reasons for which the whole process must use the framework.</summary>
internal static class Fallback
{
    private static volatile string? s_reason = Judge(Fips.Ask);

    public static string? Reason => s_reason;

    public static void Trip(string reason) => s_reason ??= reason;

    /// <summary>Never throws: an exception from a static initialiser would fail every login until a restart.</summary>
    public static string? Judge(Func<Fips> ask)
    {
        try
        {
            return ask().Objection;
        }
        catch (Exception error)
        {
            return $"It could not be told whether the system is in FIPS mode: {error.Message}";
        }
    }
}
