using System.Text.RegularExpressions;
using TokenSigningBench.Crypto.Servers;

namespace TokenSigningBench.Client;

/// <summary>
/// Logs in to an application through its own form or JSON endpoint. Nothing says what success looks like there, so it
/// is judged by what the server does: it starts a session, and does not ask again. <c>tools/k6/session.js</c> keeps the
/// same rules.
/// </summary>
public sealed partial class PlainLogin(
    TimedHttpClient http,
    Uri address,
    LoginSettings login,
    CancellationToken cancellation
) : ILoginFlow
{
    // These two are MapIdentityApi's.
    public const string PasswordField = "password";
    private const string CodeField = "twoFactorCode";

    // All go in one request, as a second request might count as a second wrong password.
    private static readonly string[] UserFields = ["email", "username", "login", "userNameOrEmailAddress"];

    public List<Hop> Hops { get; private set; } = [];

    private bool IsJson => login.Flow == Flows.Json || login.ScriptAddress is not null;

    /// <summary>The fields in which JSON carries the user's name.</summary>
    public static string[] UserFieldsOf(LoginSettings login) =>
        login.UserField is { } given ? [given] : [.. UserFields.Where(name => name != login.PasswordField)];

    public async Task<Attempt> RunAsync(CookieJar session)
    {
        Hops = [];
        await (IsJson ? PostJsonAsync(session) : FillFormAsync(session));
        return new(Hops, null, null, null, null);
    }

    private async Task PostJsonAsync(CookieJar session)
    {
        login.Trust.Require(address);
        var fields = UserFieldsOf(login).ToDictionary(name => name, _ => login.User ?? "");
        fields[login.PasswordField ?? PasswordField] = login.Password ?? "";
        var hasSession = false;
        async Task<bool?> SendAsync(string? code)
        {
            if (code is not null)
                fields[CodeField] = code;
            var answer = await http.SendAsync(
                address,
                cancellation,
                fields,
                session,
                accept: "application/json",
                asJson: true
            );
            Hops = [new(Hop.Password, answer)];
            hasSession =
                answer.Status is >= 200 and < 300
                && !Denial().IsMatch(answer.Body)
                && (Token().IsMatch(answer.Body) || session.Pairs().Count > 0);
            return Statuses.IsFault(answer.Status) ? null : hasSession;
        }

        await (login.Codes?.SubmitAsync(login, SendAsync, cancellation) ?? SendAsync(null));
        if (hasSession)
            return;

        // A reply that is no error may hold a secret that we did not recognise.
        var reply = Hops[0].Reply;
        var how =
            reply.Status < 300 ? "with an error, or with no token and no session" : $"with {login.Quote(reply.Body)}";
        throw Ended(
            reply,
            how,
            reply switch
            {
                { Status: 402 } => login.WayRound,
                _ when login.Codes is null && reply.Body.Contains("RequiresTwoFactor", StringComparison.Ordinal) =>
                    Browser.GiveSecret,
                { Status: 400 or 422 } when login.UserField is null =>
                    "If it wants other fields, name them with --user-field and --password-field.",
                _ => "",
            }
        );
    }

    private async Task FillFormAsync(CookieJar session)
    {
        var browser = new Browser(http, login, session, Hops, cancellation);
        var (_, page) = await browser.OpenAsync(address, null);
        var isProtected = Hops.Count > 1 && page!.Reply.Uri.AbsolutePath != address.AbsolutePath;

        // A lone field for an address, on a page that does not look like a login, may as well be a newsletter's.
        var isElsewhere = Trust.Origin(page!.Reply.Uri) != Trust.Origin(address);
        if (
            page.Form?.Kind is not FormKind.Password
            && page.Reply.Status < 500
            && !isElsewhere
            && !LoginAddress().IsMatch(page.Reply.Uri.PathAndQuery)
        )
        {
            throw new MeasurementException(
                $"{login.Show(page.Reply.Uri)} answered {page.Reply.Status}, with no login form. "
                    + "Give the login page, or a page that leads to it. "
                    + "For an API add --flow json, and for OpenID Connect add --client-id and --redirect-uri."
            );
        }

        HashSet<string> before = [];
        while (!browser.HasSentPassword || CarriesOn(page!))
        {
            before = browser.HasSentPassword ? before : session.Pairs();
            (_, page) = await browser.SubmitAsync(page!, mayLogIn: true);
        }

        // The page that a login leads to need not exist.
        var landing = page!.Reply;
        var isBack = isProtected && landing.Uri.AbsolutePath == address.AbsolutePath;
        var isShutOut =
            landing.Method == HttpMethod.Post
                ? page.ShowsError
                : (!isBack && ShutOut().IsMatch(landing.Uri.AbsolutePath)) || ErrorInQuery().IsMatch(landing.Uri.Query);
        var isError = landing.Status >= 400 && !(landing.Status == 404 && landing.Method == HttpMethod.Get);
        if (isError || isShutOut || session.Pairs().IsSubsetOf(before))
            throw Ended(landing, $"and nobody is logged in: {page.Complaint()}");
    }

    // Any other form belongs to the application, and is not ours to submit. The browser refuses to send a password
    // twice.
    private bool CarriesOn(Page page) =>
        page.Form?.Kind is FormKind.Password or FormKind.Callback
        || page.RequiredAction is not null
        || (page.Form?.Kind is FormKind.Consent && ConsentPage().IsMatch(page.Reply.Uri.PathAndQuery))
        || (
            page.AsksForSecondFactor
            && (login.Codes is not null || page.Reply.Uri.AbsolutePath != address.AbsolutePath)
            && ShutOut().IsMatch(page.Reply.Uri.AbsolutePath)
        );

    private MeasurementException Ended(Reply reply, string how, string next = "")
    {
        var isRefusal = !Statuses.IsFault(reply.Status);
        var message =
            $"Step password: {login.Show(reply.Uri)} answered {reply.Status}, {how}. "
            + $"{(isRefusal ? Browser.NoRetry : "")} {next}";
        var said = new Page(reply, login, cancellation).Complaint();
        return new(
            message.TrimEnd(),
            isRefusal
                ? new RefusedUserException(reply.Status < 300 && IsJson ? "" : said)
                : new ComplaintException(said)
        );
    }

    [GeneratedRegex(
        """(?<!(?:[cx]srf|forgery|verification|mfa|2fa|factor)[_-]?)(?:token|jwt)"\s*:\s*"[^"]|^"?eyJ""",
        RegexOptions.IgnoreCase
    )]
    private static partial Regex Token();

    [GeneratedRegex(
        """(?:succe\w+|"(?:is_?)?ok|authenticated)"\s*:\s*false|"(?:errors?|errorMessage)"\s*:\s*(?:true|"[^"]|[\[{]\s*[^\s\]}])|(?:mfa|2fa|factor)\w*"\s*:\s*true""",
        RegexOptions.IgnoreCase
    )]
    private static partial Regex Denial();

    [GeneratedRegex(
        "lock(?:ed|-?out)|/lock$|denied|error|fail|log-?[io]n|sign-?in|2fa|mfa|two-?factor|verify|confirm",
        RegexOptions.IgnoreCase
    )]
    private static partial Regex ShutOut();

    [GeneratedRegex("[?&](?:error|fail|locked|denied)", RegexOptions.IgnoreCase)]
    private static partial Regex ErrorInQuery();

    [GeneratedRegex("log-?[io]n|sign-?in|auth|account|return_?(?:url|to)", RegexOptions.IgnoreCase)]
    private static partial Regex LoginAddress();

    [GeneratedRegex("consent|client_id=", RegexOptions.IgnoreCase)]
    private static partial Regex ConsentPage();
}
