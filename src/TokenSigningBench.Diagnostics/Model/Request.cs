using TokenSigningBench.Client;

namespace TokenSigningBench.Diagnostics.Model;

/// <summary>One HTTP request, as a reader found it.</summary>
/// <param name="Path">Raw: it may hold a query string or a user's name.</param>
/// <param name="Start">Null where the evidence has no clock.</param>
/// <param name="Ms">Null where the evidence gives no time.</param>
public sealed record Request(string Method, string Path, DateTimeOffset? Start, double? Ms, int? Status)
{
    /// <summary>
    /// Set where the evidence says more than the status does, as when the request threw or never ended.
    /// </summary>
    public Outcome? Outcome { get; init; }

    /// <summary>Set where its path need not tell: we made the request, or saw a password being checked in it.</summary>
    public Step? Step { get; init; }

    /// <summary>OAuth's <c>grant_type</c>, if the evidence shows it.</summary>
    public string? Grant { get; init; }

    /// <summary>Those that are known to be its own.</summary>
    public IReadOnlyList<Message> Messages { get; init; } = [];

    /// <summary>
    /// What it spent its time on, which may overlap or fall short. Only the sampled requests are asked.
    /// </summary>
    public Func<IEnumerable<Span>> Parts { get; init; } = () => [];

    /// <summary>How many requests it stands for, where the evidence is itself a sample.</summary>
    public int Weight { get; init; } = 1;

    /// <summary>How many logins we made at once. Null for other people's requests.</summary>
    public int? AtOnce { get; init; }

    /// <summary>How many like it were under way once it had begun, where no clock can tell.</summary>
    public int? UnderWay { get; init; }

    /// <summary>Its start is a clock's time, and not a time since the server started.</summary>
    public bool HasTimeOfDay { get; init; } = true;
}
