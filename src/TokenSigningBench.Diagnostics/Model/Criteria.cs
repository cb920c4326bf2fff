namespace TokenSigningBench.Diagnostics.Model;

/// <summary>A number that decides a verdict or a cause.</summary>
internal sealed record Limit(double Value, LimitUnit Unit, string Meaning)
{
    public static implicit operator double(Limit limit) => limit.Value;
}

internal enum LimitUnit
{
    Ms,
    Share,
    Count,
}

/// <summary>The limits that the user can set.</summary>
public sealed record Thresholds(double SigningMs, double PasswordCheckMs, double ElsewhereMs)
{
    public static Thresholds Default { get; } = new(Criteria.Noticeable, Criteria.SlowPassword, Criteria.SlowStep);
}

/// <summary>Every limit, with its reason. docs/causes.md prints this table.</summary>
internal static class Criteria
{
    public static Limit SlowStep { get; } =
        new(
            200,
            LimitUnit.Ms,
            "A step is slow if most of its requests take longer. A healthy one takes some tens of milliseconds."
        );

    public static Limit SlowPassword { get; } =
        new(
            500,
            LimitUnit.Ms,
            "The same for a step that hashes or calls a provider, and for metadata. "
                + "It is twice what `calibrate` aims at."
        );

    public static Limit Stall { get; } =
        new(
            500,
            LimitUnit.Ms,
            "One request is slow if it passes its step's limit by this, which a person notices even once."
        );

    public static Limit ColdStart { get; } =
        new(
            2500,
            LimitUnit.Ms,
            "The same for a step's first request after a start, as any server compiles for a second or two."
        );

    public static Limit Hang { get; } =
        new(
            2000,
            LimitUnit.Ms,
            "A request that has not ended, a redirect that is not followed or a silent process hangs after this."
        );

    public static Limit Idle { get; } =
        new(
            20 * 60_000,
            LimitUnit.Ms,
            "A request comes after idling if its step was quiet for this long, as IIS then stops an application."
        );

    public static Limit Stray { get; } =
        new(
            0.01,
            LimitUnit.Share,
            "Bad requests are a symptom from this share of their step, in all or in one hour. "
                + "A large log always has a few."
        );

    public static Limit Many { get; } =
        new(0.4, LimitUnit.Share, "More logins than this do not stop or mistype by themselves.");

    public static Limit NearlyAll { get; } =
        new(
            0.8,
            LimitUnit.Share,
            "This is nearly everybody: who is refused, who goes round in a loop, or who is slow at one time of day."
        );

    public static Limit Tolerated { get; } =
        new(
            0.05,
            LimitUnit.Share,
            "This much may be unread, as any excerpt cuts through some requests. As many logins may pass a gate's time."
        );

    public static Limit Fewest { get; } =
        new(5, LimitUnit.Count, "Fewer logins prove no health, and fewer requests are no pattern.");

    public static Limit Crowd { get; } = new(4, LimitUnit.Count, "So many login requests at once are load.");

    public static Limit Contrast { get; } =
        new(
            2,
            LimitUnit.Count,
            "One rate or time differs from another by this factor: a peak from other hours, or a reason from noise."
        );

    public static Limit Noticeable { get; } =
        new(
            50,
            LimitUnit.Ms,
            "A part of a login stands out above this. No healthy login spends it on one thing but its hash."
        );

    public static Limit LeastPart { get; } = new(0.03, LimitUnit.Share, "A smaller part is not why a login is slow.");

    public static Limit SlowStatement { get; } =
        new(20, LimitUnit.Ms, "A statement is slow in itself from here. One that uses an index takes a few.");

    public static Limit Loop { get; } =
        new(8, LimitUnit.Count, "No framework repeats a statement this often in one request. A loop does.");

    public static Limit FarDatabase { get; } =
        new(
            10,
            LimitUnit.Ms,
            "A database is far if even the quickest statement takes this. "
                + "Within one zone it takes a millisecond or two."
        );
}
