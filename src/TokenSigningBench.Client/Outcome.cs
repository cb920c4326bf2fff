namespace TokenSigningBench.Client;

/// <summary>How a request ended.</summary>
public enum Outcome
{
    Succeeded,

    /// <summary>The server asked for more: another page of a form, or another poll.</summary>
    Continued,

    /// <summary>The server said no, as it should to a wrong password.</summary>
    Refused,

    /// <summary>The token endpoint said no, and nothing shows whether to a login or to a service.</summary>
    Rejected,

    /// <summary>It was still under way when the watch ended.</summary>
    Running,

    /// <summary>A log has its first line and not its last. Its time is only how long the log went on.</summary>
    Unended,

    /// <summary>Its client stopped waiting.</summary>
    Abandoned,
    Failed,
}

public static class Statuses
{
    /// <summary>
    /// A time-out, a rate limit, headers that are too large and a server's error keep out a user who did no wrong.
    /// </summary>
    public static bool IsFault(int? status) => status is 408 or 429 or 431 or >= 500;
}
