using TokenSigningBench.Pbkdf2.Native;

namespace TokenSigningBench.Pbkdf2;

/// <summary>The reasons for which the whole process must use the framework.</summary>
internal static class Fallback
{
    private static volatile string? s_reason = Judge(Fips.Ask);

    public static string? Reason => s_reason;

    public static event Action<string>? Reported;

    public static void Trip(string reason)
    {
        s_reason ??= reason;
        Report(reason);
    }

    /// <summary>Tells the listeners that work went to the framework.</summary>
    public static void Report(string reason)
    {
        try
        {
            Reported?.Invoke(reason);
        }
        catch (Exception)
        {
            // A logger that fails must not end a worker's thread, and with it the process.
        }
    }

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
