using TokenSigningBench.Core.Live;
using TokenSigningBench.Core.Servers;
using TokenSigningBench.Core.Statistics;
using TokenSigningBench.Core.Text;
using TokenSigningBench.Core.Traces;

namespace TokenSigningBench.Core.Diagnosis;

/// <summary>What was seen of a server from outside, as a trace.</summary>
internal static class OutsideTrace
{
    // A first login that is slower by less is only the usual warming up.
    private const double NotableFirstMs = 1000;

    private const string LogIn = "To time one, add --client-id ID --redirect-uri URI --user NAME.";
    private const string Attach = "If it is a .NET server, run this again on its machine with --pid ID, which shows where the time goes.";

    public static Trace Of(Observations seen, LoginSplitter splitter, ServerProfile server)
    {
        var first = FirstLogin(seen);
        var follows = first is not null && !Recurs(first, seen) ? Prelude.Quiet : Prelude.Traffic;

        // Only the order of the requests is known.
        IEnumerable<TracedRequest> Trace(SeenLogin login, int number, bool isConcurrent) =>
            splitter.Split(login).Select(request => request with { Login = new(number, isConcurrent), StartMs = number });
        List<TracedRequest> requests =
        [
            .. first is null ? [] : Trace(first, 0, isConcurrent: false).Select(request => request with { Follows = follows }),
            .. seen.InTurn.SelectMany((login, index) => Trace(login, index + 1, isConcurrent: false)),
            .. seen
                .AtOnce.SelectMany((login, index) => Trace(login, seen.InTurn.Count + index + 1, isConcurrent: true))
                .Select(request => request with { AtOnce = seen.AtOnce.Count }),
        ];

        TracedRequest Document(SeenRequest request, Prelude prelude) =>
            new(request.Endpoint, 0, request.TimedOut ? request.Ms : Math.Max(0, request.Ms - seen.RoundTripMs), null, [])
            {
                Follows = prelude,
                TimedOut = request.TimedOut,
            };
        return new("this run", requests, splitter.Measured)
        {
            Server = server,
            Metadata =
            [
                .. seen.FirstDocuments.Select(request => Document(request, Prelude.Quiet)),
                .. seen.Documents.Select(request => Document(request, Prelude.Traffic)),
            ],
            NextStep = requests.Count == 0 ? LogIn : server.TracingAdvice ?? Attach,
            Notes = [.. Notes(seen)],
        };
    }

    // It is left out unless it is notably slow, and so is a consent that only it was asked for.
    private static SeenLogin? FirstLogin(Observations seen)
    {
        if (seen.First is not { } first || first.TimedOut)
            return seen.First;

        var usual = seen.Timed.SelectMany(login => login.Requests).Select(request => request.Endpoint).ToHashSet();
        var alike = new SeenLogin([.. first.Requests.Where(request => usual.Contains(request.Endpoint))]);
        return alike.Ms - UsualMs(seen) > NotableFirstMs ? alike : null;
    }

    // A delay that comes back after a quick login was no cold start.
    private static bool Recurs(SeenLogin first, Observations seen)
    {
        var usualMs = UsualMs(seen);
        bool IsAlike(SeenLogin login) => (login.Ms - usualMs) / (first.Ms - usualMs) is > 0.5 and < 2;
        return seen.InTurn.SkipWhile(IsAlike).Any(IsAlike);
    }

    private static double UsualMs(Observations seen) => seen.Timed.Select(login => login.Ms).Median();

    private static IEnumerable<string> Notes(Observations seen)
    {
        if (seen.Timed.Count == 0)
            yield break;

        yield return $"The steps are from {Format.Count(seen.Timed.Count, "login")} in turn. Raise --samples to catch a rare stall.";
        if (seen.AtOnce.Count == 0)
            yield return "Add --concurrency 24 to see what appears only under load.";
        else if (!seen.AtOnce.Any(login => login.TimedOut))
            yield return $"With {seen.AtOnce.Count} at once, a login takes {Format.Time(seen.AtOnce.Average(login => login.Ms))}.";
    }
}
