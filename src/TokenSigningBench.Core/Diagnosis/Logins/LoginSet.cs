using TokenSigningBench.Core.Diagnostics.Model;
using TokenSigningBench.Core.Text;

namespace TokenSigningBench.Core.Diagnosis.Logins;

/// <summary>Logins that are judged together, as they take the same steps.</summary>
/// <param name="Noun">What one of them is called: "login", or "request to POST /connect/token".</param>
internal sealed record LoginSet(string Noun, IReadOnlyList<TracedLogin> Logins)
{
    /// <summary>A delay that a person notices even if it comes only now and then.</summary>
    public const double StallMs = 500;

    // Any evidence ends in the middle of some requests, and people click twice.
    private const double HungMs = 2000;

    // A large log always has a few stalls.
    private const double LeastShare = 0.02;

    /// <summary>How many we made at once, if we did.</summary>
    public int? Concurrency { get; init; }

    public double Count => Weigh(Logins);

    /// <summary>The first is the fullest kind of login that the trace has. The last has the logins that we made at once, if any.</summary>
    public static List<LoginSet> Of(Trace trace)
    {
        static int Fullness(TracedLogin login) =>
            login.Has(LoginStep.Metadata) ? 0
            : login.IsOurs || login.Has(LoginStep.Password) ? 4
            : login.Has(LoginStep.Token) && login.Requests.Count > 1 ? 3
            : login.Has(LoginStep.Token) || login.Has(LoginStep.Authorize) ? 2
            : 1;

        // One that broke off before its password is a login all the same.
        var fullest = trace.Logins.Select(Fullness).Append(2).Max();
        bool IsLogin(TracedLogin login) => Fullness(login) == fullest || (IsBad(login) && login.Requests[0].Step < LoginStep.Token);

        var isCrowd = trace.Logins.ToLookup(login => login is { IsOurs: true, AtOnce: > 1 });
        var isLogin = isCrowd[false].ToLookup(IsLogin);
        var others = isLogin[false]
            .GroupBy(login => login.Requests[0].Endpoint, (endpoint, logins) => new LoginSet($"request to {endpoint}", [.. logins]));
        return
        [
            new("login", [.. isLogin[true]]),
            .. others,
            new("login", [.. isCrowd[true]]) { Concurrency = isCrowd[true].FirstOrDefault()?.AtOnce },
        ];
    }

    /// <summary>It failed or hung. A wrong password is neither.</summary>
    public static bool IsBad(TracedLogin login) =>
        login
            is { Outcome: Outcome.Failed }
                or { Outcome: Outcome.Abandoned, IsOurs: true }
                or { Outcome: > Outcome.Refused, Requests: [.., { Ms: >= HungMs }] };

    /// <summary>Its time says what people wait. A quick failure or refusal would make the server look faster than it is.</summary>
    public static bool IsTimed(TracedLogin login) => login.Outcome == Outcome.Succeeded || login.Ms > StallMs;

    public static double Weigh(IEnumerable<TracedLogin> logins) => logins.Sum(login => login.Weight);

    public static double MeanMs(IReadOnlyCollection<TracedLogin> logins) =>
        logins.Count == 0 ? 0 : Math.Round(logins.Sum(login => login.Ms * login.Weight) / Weigh(logins), 3);

    /// <summary>Those that came first after a start or a quiet. With few warm ones to compare, or as slow a one, that explains nothing.</summary>
    public IEnumerable<TracedLogin> Cold()
    {
        var warm = Logins.Where(login => login.Warmth == Warmth.Warm && IsTimed(login)).ToList();
        var isMostlyWarm = 2 * Weigh(warm) >= Weigh(Logins.Where(IsTimed));
        var slowestWarmMs = warm.Select(login => login.Ms).DefaultIfEmpty().Max();
        return Logins.Where(login =>
            warm.Count > 0
            && login.Outcome <= Outcome.Refused
            && (
                login.Warmth == Warmth.AfterStart
                || (login.Warmth == Warmth.AfterIdle && isMostlyWarm && (login.Ms < HungMs || slowestWarmMs < login.Ms / 2))
            )
        );
    }

    /// <summary>Whether there are enough of these to be a pattern, on the whole or in some hour of the day.</summary>
    public bool Matters(IReadOnlyCollection<TracedLogin> some)
    {
        bool IsBadHour(IGrouping<int?, TracedLogin> hour) =>
            Weigh(hour) >= Math.Max(Coverage.FewestLogins, LeastShare * Weigh(Logins.Where(login => login.Start?.Hour == hour.Key)));

        return some.Count > 0
            && (Weigh(some) >= LeastShare * Weigh(Logins.Where(IsTimed)) || some.GroupBy(login => login.Start?.Hour).Any(IsBadHour));
    }

    public string InWords(double count) => Count < 1.5 ? $"The only {Noun}" : $"{Format.Whole(count)} of {Plural(Count)}";

    public string Plural(double count) =>
        Format.Count((long)Math.Round(count), Noun, Noun == "login" ? null : $"requests{Noun["request".Length..]}");
}
