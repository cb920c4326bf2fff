namespace TokenSigningBench.Core.Diagnostics.Model;

/// <summary>The requests of one login, in order. A request that belongs to no login, such as a service's, stands alone in one.</summary>
public sealed record TracedLogin(IReadOnlyList<TracedRequest> Requests)
{
    public double Ms { get; } = Requests.Sum(request => request.Ms);

    /// <summary>How many logins it stands for, where only a sample is kept.</summary>
    public double Weight { get; init; } = 1;

    /// <summary>By the evidence's own clock; null if it has none.</summary>
    public DateTimeOffset? Start { get; init; }

    public Warmth Warmth { get; init; }

    /// <summary>How many were under way when it began, itself included.</summary>
    public int AtOnce { get; init; } = 1;

    /// <summary>We made it ourselves.</summary>
    public bool IsOurs { get; init; }

    /// <summary>A login ends at its first request that does not succeed.</summary>
    public Outcome Outcome => Requests[^1].Outcome;

    /// <summary>Two logins are two, however alike.</summary>
    public bool Equals(TracedLogin? other) => ReferenceEquals(this, other);

    public override int GetHashCode() => System.Runtime.CompilerServices.RuntimeHelpers.GetHashCode(this);

    /// <summary>The value that this share of the logins do not exceed, by nearest rank; 0 if there are none.</summary>
    public static double Percentile(IEnumerable<TracedLogin> logins, Func<TracedLogin, double> value, double share)
    {
        var ascending = logins.OrderBy(value).ToList();
        var left = (share * ascending.Sum(login => login.Weight)) - 1e-9;
        return ascending.Find(login => (left -= login.Weight) <= 0) is { } found ? Math.Round(value(found), 3) : 0;
    }

    public bool Has(LoginStep step) => Requests.Any(request => request.Step == step);
}

/// <summary>What came before a login.</summary>
public enum Warmth
{
    /// <summary>Other logins, not long before.</summary>
    Warm,

    /// <summary>A long quiet, or the beginning of the evidence.</summary>
    AfterIdle,

    /// <summary>The server was seen to start.</summary>
    AfterStart,
}
