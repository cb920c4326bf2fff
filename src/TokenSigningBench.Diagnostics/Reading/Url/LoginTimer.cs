using System.Diagnostics;
using TokenSigningBench.Client;
using TokenSigningBench.Diagnostics.Model;

namespace TokenSigningBench.Diagnostics.Reading.Url;

/// <summary>
/// Times logins from outside. One that the server fails or does not answer is kept as evidence, and so is one that is
/// interrupted. A refusal ends it all, so that no account is locked.
/// </summary>
/// <param name="mostSamples">How many logins to make if the user named no number, and they fit in the budget.</param>
internal sealed class LoginTimer(LoginFlows flows, LoginSettings login, Uri address, int mostSamples)
{
    // Each costs the whole time limit.
    private const int MostTimeOuts = 2;

    // Fewer than any lockout allows, in case the password is wrong and the server fails before it can say so.
    private const int MostFailuresInARow = 3;

    private static readonly TimeSpan Budget = TimeSpan.FromSeconds(10);

    private readonly CookieJar? _browserSession = login.Cookie is null
        ? null
        : CookieJar.FromHeader(login.Cookie, address);

    /// <summary>The latest login that succeeded.</summary>
    public Attempt? Latest { get; private set; }

    /// <summary>What ended the logins in turn, if the server refused the user.</summary>
    public MeasurementException? Refusal { get; private set; }

    /// <summary>One login to warm up, and then the samples.</summary>
    /// <param name="samples">Null for as many as fit in a few seconds.</param>
    /// <param name="afterEach">Is given each of the first few logins that succeed, with its session.</param>
    public async Task<List<SeenLogin>> InTurnAsync(
        TimedHttpClient http,
        int? samples,
        Func<ILoginFlow, Attempt, CookieJar, Task> afterEach,
        CancellationToken cancellation
    )
    {
        var flow = flows.Over(http, login, cancellation);
        var watch = Stopwatch.StartNew();
        List<SeenLogin> logins = [];
        bool WantsAnother() =>
            logins.Count <= (samples ?? (watch.Elapsed < Budget ? mostSamples : (int)Criteria.Fewest.Value));
        bool IsHopeless() =>
            // Until one has succeeded, our own settings may be at fault, and the password among them.
            (
                Latest is null
                && logins is [.., { Outcome: Outcome.Failed, Requests: [.., { Status: { } status }] }]
                && !Statuses.IsFault(status)
            )
            || logins.Count(each => each.Outcome == Outcome.Abandoned) == MostTimeOuts
            || logins.TakeLast(MostFailuresInARow).Count(each => each.Outcome != Outcome.Succeeded)
                == MostFailuresInARow;

        while (WantsAnother() && !IsHopeless() && !cancellation.IsCancellationRequested)
        {
            var session = _browserSession ?? new();
            try
            {
                logins.Add(await TimeAsync(flow, session, atOnce: 1));
            }
            catch (MeasurementException error) when (RefusedUserException.IsIn(error))
            {
                Refusal = error;
                return [.. logins, Ended(flow, Outcome.Refused, error.GetBaseException().Message, atOnce: 1)];
            }

            if (
                logins[^1].Outcome == Outcome.Succeeded
                && Latest is { } attempt
                && logins.Count <= (int)Criteria.Fewest.Value + 1
            )
            {
                await afterEach(flow, attempt, session);
            }
        }

        return logins;
    }

    /// <summary>
    /// Each over its own connection, and only once the password has been accepted. If one is refused, the others are
    /// stopped.
    /// </summary>
    public async Task<SeenLogin[]> AtOnceAsync(Func<TimedHttpClient> connect, int count, CancellationToken cancellation)
    {
        var logins = new SeenLogin[
            count > 1 && Latest is not null && Refusal is null && !cancellation.IsCancellationRequested ? count : 0
        ];
        async Task<SeenLogin> VisitAsync(int number, int atOnce, CancellationToken stop)
        {
            using var http = connect();
            return await TimeAsync(flows.Over(http, login.ForVisitor(number), stop), login.NewSession(address), atOnce);
        }

        // A wrong password that several visitors share would be tried several times.
        var isShared = logins.Length > 0 && login.SharesAccounts(count);
        for (var number = 1; isShared && number < login.Accounts.Count; number++)
            await VisitAsync(number, 1, cancellation);

        try
        {
            await Parallel.ForAsync(
                0,
                logins.Length,
                new ParallelOptions { MaxDegreeOfParallelism = count },
                async (number, anotherWasRefused) =>
                {
                    using var stop = CancellationTokenSource.CreateLinkedTokenSource(cancellation, anotherWasRefused);
                    logins[number] = await VisitAsync(number, count, stop.Token);
                }
            );
        }
        catch (MeasurementException error) when (isShared && RefusedUserException.IsIn(error))
        {
            throw new MeasurementException(LoginSettings.NeedsAccounts("--accounts"), error);
        }

        return logins;
    }

    private async Task<SeenLogin> TimeAsync(ILoginFlow flow, CookieJar session, int atOnce)
    {
        try
        {
            Latest = await flow.RunAsync(session);
            return new(Answered(flow), atOnce);
        }
        catch (Exception error) when (NoReplyException.In(error) is { } silence)
        {
            return new([.. Answered(flow), SeenRequest.Of("", silence.Reply, login, silence.Outcome)], atOnce);
        }
        catch (MeasurementException error) when (flow.Hops is [.., var last] && IsEvidence(error, last))
        {
            return Ended(flow, Outcome.Failed, ComplaintException.In(error), atOnce);
        }
    }

    private List<SeenRequest> Answered(ILoginFlow flow) =>
        flow.Hops.ConvertAll(hop => SeenRequest.Of(hop.Step, hop.Reply, login));

    private SeenLogin Ended(ILoginFlow flow, Outcome outcome, string? complaint, int atOnce)
    {
        var requests = Answered(flow);
        requests[^1] = requests[^1] with { Outcome = outcome, Complaint = complaint };
        return new(requests, atOnce);
    }

    // Once a login has succeeded, our settings are right, and whatever stops a browser is the server's doing.
    private bool IsEvidence(MeasurementException error, Hop last) =>
        !RefusedUserException.IsIn(error)
        && (
            ComplaintException.In(error) is not null
            || Statuses.IsFault(last.Reply.Status)
            || (Latest is not null && login.UsesBrowser)
        );
}
