namespace TokenSigningBench.Client;

/// <summary>One way to log in. A login that does not end as it should throws, so a failure is never a timing.</summary>
public interface ILoginFlow
{
    /// <summary>The requests of the latest login that were answered, also if it then failed.</summary>
    List<Hop> Hops { get; }

    Task<Attempt> RunAsync(CookieJar session);
}
