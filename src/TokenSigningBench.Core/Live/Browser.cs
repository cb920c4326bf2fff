using System.Collections.Specialized;
using System.Web;

namespace TokenSigningBench.Core.Live;

/// <summary>One request of a login, and the step that it belongs to.</summary>
public sealed record Hop(string Step, Reply Reply)
{
    public const string Authorize = "authorize",
        Username = "username",
        Password = "password",
        Consent = "consent",
        Callback = "callback",
        Token = "token";
}

/// <summary>The server refused a password.</summary>
/// <param name="index">Whose, in a list of users.</param>
public sealed class RefusedUserException(int index = 0) : Exception("A password was refused.")
{
    public int Index => index;
}

/// <summary>
/// Takes an authorization request to the redirect URI as a browser with no scripts would, and stops short of fetching it.
/// </summary>
public sealed class Browser(TimedHttpClient http, LoginSettings login, CookieJar cookies, CancellationToken cancellation)
{
    private const int MostForms = 5;

    /// <summary>Returns the response's parameters, from the query, the fragment or a <c>form_post</c> page.</summary>
    /// <param name="mayLogIn">False where the session should be enough, so that a password is never sent by surprise.</param>
    public async Task<NameValueCollection> AuthorizeAsync(Uri request, bool mayLogIn, List<Hop> hops)
    {
        var (step, next, fields) = (Hop.Authorize, request, (IReadOnlyList<KeyValuePair<string, string>>?)null);
        HashSet<FormKind> submitted = [];
        try
        {
            var (redirects, forms) = (0, 0);
            while (!login.IsRedirectUri(next))
            {
                // A browser's own cookie is as good as a password, and cookies do not tell ports apart.
                if (fields is not null || login.Cookie is not null)
                    login.Trust.Require(next);
                var reply = await http.SendAsync(next, cancellation, fields, cookies);
                hops.Add(new(step, reply));

                var page = reply.Location is null ? new Page(reply, login) : null;
                var form = page?.Form;
                if ((reply.Location ?? (form is null ? page!.Refresh : null)) is { } target)
                {
                    next = ++redirects <= Provider.MostRedirects ? target : throw Provider.RedirectLoop(target);
                    fields = reply.Status is 307 or 308 ? fields : null;
                    step = step == Hop.Password && fields is null ? Hop.Callback : step;
                    continue;
                }

                if (form?.Kind == FormKind.Callback)
                {
                    return HttpUtility.ParseQueryString(
                        string.Join(
                            '&',
                            form.Fields.Select(field => $"{Uri.EscapeDataString(field.Key)}={Uri.EscapeDataString(field.Value)}")
                        )
                    );
                }

                step = step == Hop.Callback && form?.Kind is FormKind.Password or FormKind.Username ? Hop.Password : step;
                Refuse(page!, form, reply, submitted, mayLogIn && ++forms <= MostForms);
                submitted.Add(form!.Kind);
                (step, next, fields, redirects) = (form.Kind.ToString().ToLowerInvariant(), form.Action, form.Fields, 0);
            }
        }
        catch (MeasurementException error)
        {
            throw new MeasurementException($"Step {step}: {error.Message}", error);
        }

        return HttpUtility.ParseQueryString($"{next.Query.TrimStart('?')}&{next.Fragment.TrimStart('#')}");
    }

    private void Refuse(Page page, FilledForm? form, Reply reply, HashSet<FormKind> submitted, bool mayLogIn)
    {
        const string UseCookie =
            "Log in with a browser and give its Cookie header with --cookie-env NAME, which times authorize with that session.";
        var asksWho = form?.Kind is FormKind.Password or FormKind.Username;
        var fault =
            page.Obstacle is { } obstacle ? $"The obstacle is {obstacle}, at {Trust.Show(reply.Uri)}. {UseCookie}"
            : asksWho && submitted.Contains(FormKind.Password)
                ? $"The server showed the login form again: {page.Complaint}. "
                    + "The password was not tried again, so as not to lock the account."
            : form is null || reply.Status >= 400
                ? $"{Trust.Show(reply.Uri)} answered {reply.Status}{(reply.Status == 200 ? ", with no form that we can fill in" : "")}: {page.Complaint}"
                    + (reply.Status == 200 ? ". If it is the login form, name its fields with --user-field and --password-field." : "")
            : submitted.Contains(form.Kind) ? $"The server showed the same form again: {page.Complaint}"
            : asksWho && (!mayLogIn || login.Password is null)
                ? "The server asks for a login, "
                    + $"so the {(login.Cookie is null ? "session was not kept" : "cookie is not a live session. Copy it again")}."
            : null;
        if (fault is not null)
            throw new MeasurementException(fault, asksWho && submitted.Contains(FormKind.Password) ? new RefusedUserException() : null);
    }
}
