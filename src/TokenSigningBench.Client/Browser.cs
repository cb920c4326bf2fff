using System.Collections.Specialized;
using System.Web;

namespace TokenSigningBench.Client;

/// <summary>One request of a login, and the step that it belongs to.</summary>
public sealed record Hop(string Step, Reply Reply)
{
    public const string Push = "push",
        Page = "page",
        Authorize = "authorize",
        Username = "username",
        Password = "password",
        SecondFactor = "second-factor",
        Consent = "consent",
        Callback = "callback",
        Token = "token";
}

/// <summary>The server refused a password.</summary>
/// <param name="words">What it said, with none of our secrets.</param>
public sealed class RefusedUserException(string words) : Exception(words.Trim('"'))
{
    public static bool IsIn(Exception error) => error.GetBaseException() is RefusedUserException;
}

/// <summary>Goes through a login's pages as a browser with no scripts would.</summary>
/// <param name="hops">Is given each request that is answered.</param>
internal sealed class Browser(
    TimedHttpClient http,
    LoginSettings login,
    CookieJar cookies,
    List<Hop> hops,
    CancellationToken cancellation
)
{
    private readonly HashSet<FormKind> _submitted = [];
    private string _step = login.PlainAddress is null ? Hop.Authorize : Hop.Page;

    public const string NoRetry = "The password was not tried again, so as not to lock the account.";

    public const string GiveSecret = "For an authenticator app's code, give its key with --totp-secret-env NAME.";
    public const string CheckSecret =
        "No other was tried, so as not to lock the account. Check the TOTP secret and both clocks. "
        + "If this user has just logged in, wait for the next code.";

    public bool HasSentPassword => _submitted.Contains(FormKind.Password);

    /// <summary>Takes an authorization request to the redirect URI, and stops short of fetching that.</summary>
    /// <param name="mayLogIn">
    /// False where the session should be enough, so that a password is never sent by surprise.
    /// </param>
    /// <returns>The response's parameters, from the query, the fragment or a <c>form_post</c> page.</returns>
    public async Task<NameValueCollection> AuthorizeAsync(Uri request, bool mayLogIn)
    {
        var (at, page) = await OpenAsync(request, null);
        while (page is { Form: null or { Kind: not FormKind.Callback } })
            (at, page) = await SubmitAsync(page, mayLogIn);
        return HttpUtility.ParseQueryString(
            page?.Form is { } response
                ? RelyingParty.Query(response.Fields)
                : $"{at.Query.TrimStart('?')}&{at.Fragment.TrimStart('#')}"
        );
    }

    /// <summary>Follows redirects to a page. There is none at the client's redirect URI.</summary>
    public async Task<(Uri At, Page? Page)> OpenAsync(Uri next, IReadOnlyList<KeyValuePair<string, string>>? fields)
    {
        for (var redirects = 1; !login.IsRedirectUri(next); redirects++)
        {
            var reply = await SendAsync(next, fields);
            hops.Add(new(_step, reply));
            var page = new Page(reply, login, cancellation);
            if (page.Redirect is not { } target)
                return (next, page);

            next = redirects <= Provider.MostRedirects ? target : throw Loop(target);
            fields = reply.Status is 307 or 308 ? fields : null;
            if (_step is Hop.Password or Hop.SecondFactor && fields is null)
                _step = Hop.Callback;
        }

        return (next, null);
    }

    public Task<(Uri At, Page? Page)> SubmitAsync(Page page, bool mayLogIn)
    {
        var form = RequireForm(page, page.Reply, mayLogIn);
        if (form.Kind == FormKind.SecondFactor)
            return SubmitCodeAsync(page);
        _step = form.Kind.ToString().ToLowerInvariant();
        return OpenAsync(form.Action, form.Fields);
    }

    private async Task<(Uri At, Page? Page)> SubmitCodeAsync(Page asking)
    {
        (Uri At, Page? Page) next = (asking.Reply.Uri, asking);
        var before = hops.Count;
        async Task<bool?> SendCodeAsync(string code)
        {
            // A code that was refused as a repeat is our doing, and no part of the login.
            hops.RemoveRange(before, hops.Count - before);
            var form = next.Page!.Form!;
            _step = Hop.SecondFactor;
            next = await OpenAsync(form.Action, [.. form.Fields, new(form.CodeField!, code)]);
            return next.Page?.Form?.CodeField == form.CodeField ? false
                : next.Page?.Reply.Status >= 400 && next.Page.Reply.Method == HttpMethod.Post ? null
                : true;
        }

        await login.Codes!.SubmitAsync(login, SendCodeAsync, cancellation);
        return next;
    }

    private async Task<Reply> SendAsync(Uri uri, IReadOnlyList<KeyValuePair<string, string>>? fields)
    {
        // A browser's own cookie is as good as a password, and cookies do not tell ports apart.
        if (fields is not null || login.Cookie is not null)
            login.Trust.Require(uri);
        try
        {
            return await http.SendAsync(uri, cancellation, fields, cookies);
        }
        catch (MeasurementException error)
        {
            throw Failure(login.Mask(error.Message), error);
        }
    }

    // No kind of form is submitted twice, so every login ends.
    private FilledForm RequireForm(Page page, Reply reply, bool mayLogIn)
    {
        const string NameFields = "If it is the login form, name its fields with --user-field and --password-field.";

        var form = page.Form;
        var asksWho = form?.Kind is FormKind.Password or FormKind.Username;
        var refused = asksWho && HasSentPassword ? new RefusedUserException(page.Complaint()) : null;
        if (asksWho && _step == Hop.Callback)
            _step = Hop.Password;

        if (page.RequiredAction is { } action)
        {
            throw Failure(
                $"This user must {action} first. Log in once with a browser, or remove the required action in Keycloak."
            );
        }
        if (page.Obstacle() is { } obstacle)
        {
            var next =
                page.AsksForSecondFactor && HasSentPassword && login.Codes is null
                    ? $"{GiveSecret} If it is another kind: {login.WayRound}"
                    : login.WayRound;
            throw Failure($"The obstacle is {obstacle}, at {login.Show(reply.Uri)}. {next}", refused);
        }
        if (form?.Kind is FormKind.SecondFactor && _submitted.Contains(form.Kind))
        {
            throw Failure(
                $"The server refused the code: {page.Complaint()}. {CheckSecret}",
                new RefusedUserException(page.Complaint())
            );
        }
        if (refused is not null)
            throw Failure($"The server showed the login form again: {page.Complaint()}. {NoRetry}", refused);
        if (form is null && reply.Status == 200)
        {
            var isErrorPage =
                page.ShowsError || reply.Uri.AbsolutePath.EndsWith("/error", StringComparison.OrdinalIgnoreCase);
            throw Failure(
                $"{login.Show(reply.Uri)} answered 200, with no form that we can fill in: {page.Complaint()}. "
                    + NameFields,
                isErrorPage ? new ComplaintException(page.Complaint()) : null
            );
        }
        if (form is null || reply.Status >= 400)
        {
            throw Failure(
                $"{login.Show(reply.Uri)} answered {reply.Status}: {page.Complaint()}",
                new ComplaintException(page.Complaint())
            );
        }
        if (!_submitted.Add(form.Kind))
            throw Failure($"The server showed the same form again: {page.Complaint()}");
        if (asksWho && (!mayLogIn || login.Password is null))
        {
            var reason = login.Cookie is null ? "session was not kept" : "cookie is not a live session. Copy it again";
            throw Failure($"The server asks for a login, so the {reason}.");
        }
        return form;
    }

    private MeasurementException Loop(Uri at)
    {
        var words = login.Mask(Provider.RedirectLoop(at));
        return Failure(words, new ComplaintException(words));
    }

    private MeasurementException Failure(string message, Exception? cause = null) =>
        new($"Step {_step}: {message}", cause);
}
