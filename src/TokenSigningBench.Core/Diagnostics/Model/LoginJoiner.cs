namespace TokenSigningBench.Core.Diagnostics.Model;

/// <summary>
/// Joins other people's requests into logins, by their order in time. Nothing in them says whose they are, so under load a login
/// may get a neighbour's request, which changes no total. Every request ends up in exactly one login, if only by itself.
/// </summary>
internal sealed class LoginJoiner
{
    private const double TypingMs = 10 * 60_000;
    private const double RedirectMs = 10_000;

    // A client redeems its code at once, but so do services ask for tokens all the time.
    private const double RedeemMs = 1000;

    // A server finishes a request a moment after its client has the reply.
    private const double SlackMs = 20;

    private readonly Dictionary<LoginStep, List<PlacedRequest>> _waiting = Enum.GetValues<LoginStep>()
        .ToDictionary(step => step, _ => new List<PlacedRequest>());

    /// <param name="requests">In the order of their starts.</param>
    public LoginJoiner(IEnumerable<PlacedRequest> requests)
    {
        foreach (var request in requests)
            _waiting[request.Step].Add(request);

        // Where a right password is answered with a redirect, the form that comes back is a refusal.
        var forms = _waiting[LoginStep.Password];
        var redirecting = forms.Where(form => form.Reported.Status is >= 300 and < 400).Select(form => form.Endpoint).ToHashSet();
        foreach (
            var form in forms.Where(form =>
                form is { Reported.Status: 200, Outcome: Outcome.Succeeded } && redirecting.Contains(form.Endpoint)
            )
        )
        {
            form.Outcome = Outcome.Refused;
        }
    }

    public IEnumerable<PlacedRequest> Left => _waiting.Values.SelectMany(requests => requests);

    /// <summary>Takes the logins that begin by that time: those with a password, those with a session, and then the rest.</summary>
    public IEnumerable<List<PlacedRequest>> Take(double untilMs)
    {
        LoginStep[] firstSteps = [LoginStep.Password, .. Enum.GetValues<LoginStep>()];
        foreach (var waiting in firstSteps.Select(step => _waiting[step]))
        {
            while (waiting is [var first, ..] && first.StartMs <= untilMs)
            {
                waiting.RemoveAt(0);
                yield return Around(first);
            }
        }
    }

    private List<PlacedRequest> Around(PlacedRequest first)
    {
        List<PlacedRequest> login = [first];
        if (first.Step == LoginStep.Password)
        {
            TakeBefore(login, LoginStep.Page);
            TakeBefore(login, LoginStep.Authorize);
            TakeBefore(login, LoginStep.Push);
        }

        // After a password, some servers come back to the authorize endpoint, and others have a callback.
        LoginStep[] next = first.Step switch
        {
            LoginStep.Password or LoginStep.Push => [LoginStep.Callback, LoginStep.Authorize, LoginStep.Token],
            LoginStep.Authorize or LoginStep.Callback => [LoginStep.Token],
            _ => [],
        };
        foreach (var step in next.Where(step => step != LoginStep.Authorize || login[^1].Step != LoginStep.Callback))
            TakeAfter(login, step);
        return login;
    }

    private void TakeBefore(List<PlacedRequest> login, LoginStep step)
    {
        var next = login[0];
        var earlier = _waiting[step].TakeWhile(request => request.StartMs <= next.StartMs);
        if (earlier.LastOrDefault(request => request.Outcome == Outcome.Succeeded) is { } found && next.StartMs - found.EndMs < TypingMs)
            login.Insert(0, Claim(found));
    }

    private void TakeAfter(List<PlacedRequest> login, LoginStep step)
    {
        var last = login[^1];
        if (last.Outcome != Outcome.Succeeded)
            return;

        var later = _waiting[step].SkipWhile(request => request.StartMs < last.EndMs - (2 * last.Reported.ClockStepMs) - SlackMs);
        IEnumerable<PlacedRequest> Within(double ms) => later.TakeWhile(request => request.StartMs <= last.EndMs + ms);

        // Of the token requests that could be its own, it takes the worst, so that services' quick ones hide nothing.
        var worst =
            step == LoginStep.Token && HasSpareTokens(last, Within(RedeemMs).Count())
                ? Within(RedeemMs).MaxBy(request => (request.Outcome > Outcome.Refused, request.Reported.Ms))
                : null;
        if ((worst ?? Within(RedirectMs).FirstOrDefault()) is { } found)
            login.Add(Claim(found));
    }

    // Whether some of the token requests after it must be services', as there are more than it and the next logins have codes for.
    private bool HasSpareTokens(PlacedRequest last, int tokens) =>
        tokens > 1
        && tokens - 1
            > _waiting[last.Step].TakeWhile(next => next.StartMs <= last.EndMs + RedeemMs).Count(next => next.StartMs >= last.StartMs);

    private PlacedRequest Claim(PlacedRequest request)
    {
        var waiting = _waiting[request.Step];
        waiting.RemoveAt(waiting.FindIndex(each => ReferenceEquals(each, request)));
        return request;
    }
}
