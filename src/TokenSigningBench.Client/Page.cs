using System.Text.RegularExpressions;
using AngleSharp.Dom;
using AngleSharp.Html.Dom;

namespace TokenSigningBench.Client;

/// <summary>A page of a login, read as a person would: what does it want?</summary>
internal sealed partial class Page(Reply reply, LoginSettings login, CancellationToken cancellation)
{
    private const string Errors = "[id*='error' i], [class*='error' i]";
    private const string Alerts = $"[role=alert], {Errors}, [class*='danger'], [class*='alert'], [class*='feedback']";
    private const string Captchas =
        "[class*='captcha' i], [class*='cf-turnstile'], input[name*='captcha' i], "
        + "script[src*='captcha' i], iframe[src*='captcha' i]";

    private readonly IHtmlDocument _document =
        BoundedHtml.Parse(reply.Location is null ? reply.Body : "", cancellation)
        ?? throw new MeasurementException(
            $"The page at {login.Show(reply.Uri)} nests its elements more than {BoundedHtml.MostDepth} deep, "
                + "which is the limit. "
                + login.WayRound
        );

    public Reply Reply => reply;

    /// <summary>The form that carries the login on, filled in; null if there is none that we understand.</summary>
    public FilledForm? Form =>
        _document
            .Forms.Select(form => new FormFiller(form, login).Fill(Resolve))
            .OfType<FilledForm>()
            .MinBy(form => form.Kind);

    /// <summary>
    /// Where the browser goes by itself: to the Location, or by a meta refresh as on Duende's page for native clients.
    /// </summary>
    public Uri? Redirect
    {
        get
        {
            var refresh = _document.QuerySelector("meta[http-equiv='refresh' i]")?.GetAttribute("content");
            return PromptRefresh().Match(refresh ?? "") is { Success: true } found && Form is null
                ? Resolve(found.Groups[1].Value)
                : reply.Location;
        }
    }

    /// <summary>The server's own words about what went wrong, quoted.</summary>
    public string Complaint()
    {
        foreach (var hidden in _document.QuerySelectorAll("script, style"))
            hidden.Remove();
        var alert = _document
            .QuerySelectorAll(Alerts)
            .FirstOrDefault(element => !string.IsNullOrWhiteSpace(element.TextContent));
        return login.Quote((alert ?? _document.Body)?.TextContent ?? "");
    }

    public bool ShowsError =>
        _document
            .QuerySelectorAll($"{Errors}, [class*='danger']")
            .Any(element => !string.IsNullOrWhiteSpace(element.TextContent));

    public bool AsksForSecondFactor => _document.QuerySelectorAll<IHtmlInputElement>("input").Any(FormFiller.IsCode);

    /// <summary>
    /// What Keycloak wants of this user before it lets them in. It asks for consent at the same address.
    /// </summary>
    public string? RequiredAction =>
        !reply.Uri.AbsolutePath.EndsWith("/login-actions/required-action", StringComparison.Ordinal)
        || reply.Status != 200
        || Form?.Kind is FormKind.Consent
            ? null
            : System.Web.HttpUtility.ParseQueryString(reply.Uri.Query)["execution"] switch
            {
                "UPDATE_PASSWORD" => "change their password",
                "VERIFY_PROFILE" or "UPDATE_PROFILE" => "complete their profile",
                "CONFIGURE_TOTP" => "set up an authenticator app",
                "VERIFY_EMAIL" => "confirm their email address",
                var other => $"do the action {login.Quote(other ?? "")}",
            };

    /// <summary>What a program cannot get past on this page; null if there is nothing.</summary>
    public string? Obstacle()
    {
        if (Has(Captchas))
            return "a CAPTCHA";

        var asksForPasskey = Has("form[id*='webauth' i]") && !Has("input[type=password], input[type=text]");
        if ((AsksForSecondFactor && Form?.CodeField is null) || asksForPasskey)
            return "a second factor (MFA)";

        return reply.Status == 200 && Has("script") && !Has("form") && !Has(Errors)
            ? "a page that only a script can use"
            : null;
    }

    private bool Has(string selector) => _document.QuerySelector(selector) is not null;

    private Uri? Resolve(string link)
    {
        // An empty link is the page itself, whatever its base.
        var baseLink = link.Length == 0 ? null : _document.QuerySelector("base")?.GetAttribute("href");
        return Uri.TryCreate(reply.Uri, baseLink ?? "", out var root) && Uri.TryCreate(root, link, out var uri)
            ? uri
            : null;
    }

    // One that waits for ten seconds or more is no redirect: it ends an idle session.
    [GeneratedRegex("""^\s*[0-9](?:\.[0-9]*)?\s*[;,][^=]*=['"]*(.*?)['"]*$""")]
    private static partial Regex PromptRefresh();
}
