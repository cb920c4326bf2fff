using TokenSigningBench.Core.Inputs;
using TokenSigningBench.Core.Statistics;

namespace TokenSigningBench.Core.Live;

/// <summary>Times logins from outside. One that passes the time limit is kept as a stall, and any other failure ends it all.</summary>
internal sealed class LoginTimer(Provider provider, LoginSettings login, IReadOnlyList<FoundKey> keys, Uri address)
{
    // Each costs the whole time limit.
    private const int MostTimeOuts = 2;

    // Fifteen logins show a stall that hits one in five 96 times in 100.
    private const int MostExtraSamples = 10;
    private const double ExtraBudgetMs = 60_000;
    private const double NoticeableMs = 200;

    private readonly CookieJar? _browserSession = login.Cookie is null ? null : CookieJar.FromHeader(login.Cookie, address);
    private MeasurementException? _lastTimeOut;

    /// <summary>The latest login that succeeded.</summary>
    public Attempt? Latest { get; private set; }

    /// <summary>One login to warm up, then the samples, and more of them if they disagree.</summary>
    /// <param name="afterEach">Is given each login that succeeded, with its session.</param>
    public async Task<List<SeenLogin>> InTurnAsync(
        TimedHttpClient http,
        int samples,
        bool mayTakeMore,
        Func<RelyingParty, Attempt, CookieJar, Task> afterEach,
        CancellationToken cancellation
    )
    {
        var party = new RelyingParty(http, provider, login, keys, cancellation);
        List<SeenLogin> logins = [];
        bool WantsAnother() => logins.Skip(1).Count(each => !each.TimedOut) < samples || (mayTakeMore && NeedsMore(logins, samples));

        while (WantsAnother() && logins.Count(each => each.TimedOut) < MostTimeOuts)
        {
            var session = _browserSession ?? new();
            logins.Add(await TimeAsync(party, session));
            if (!logins[^1].TimedOut && Latest is { } attempt)
                await afterEach(party, attempt, session);
        }

        return _lastTimeOut is { } failure && logins.Skip(1).All(each => each.TimedOut) ? throw failure : logins;
    }

    /// <summary>Each over its own connection. The password has been accepted by now; if one fails, the others are stopped.</summary>
    public async Task<SeenLogin[]> AtOnceAsync(Func<TimedHttpClient> connect, int count, CancellationToken cancellation)
    {
        var logins = new SeenLogin[count];
        await Parallel.ForAsync(
            0,
            count,
            new ParallelOptions { MaxDegreeOfParallelism = count, CancellationToken = cancellation },
            async (number, stop) =>
            {
                using var http = connect();
                logins[number] = await TimeAsync(new(http, provider, login, keys, stop), login.NewSession(address));
            }
        );
        return logins;
    }

    // The first counts too: only more logins tell a cold start from a stall that happened to hit it.
    private static bool NeedsMore(List<SeenLogin> logins, int samples)
    {
        var extra = logins[(samples + 1)..];
        if (extra.Count >= Math.Min(MostExtraSamples, 2 * samples) || extra.Sum(each => each.Ms) > ExtraBudgetMs)
            return false;

        var usualMs = logins.Select(each => each.Ms).Median();
        return logins.Exists(each => each.Ms - usualMs > Math.Max(NoticeableMs, usualMs));
    }

    private async Task<SeenLogin> TimeAsync(RelyingParty party, CookieJar session)
    {
        try
        {
            var attempt = await party.RunAsync(session);
            Latest = attempt;
            return SeenLogin.Of(attempt.Hops, login);
        }
        catch (MeasurementException error) when (NoReplyException.In(error) is { } stall)
        {
            _lastTimeOut = error;
            return new([SeenRequest.Of(stall, login)]);
        }
    }
}
