using System.Text.RegularExpressions;
using AngleSharp.Dom;
using AngleSharp.Html.Dom;
using AngleSharp.Html.Parser;

namespace TokenSigningBench.Core.Live;

public enum FormKind
{
    /// <summary>A <c>form_post</c> response, which is read and never submitted.</summary>
    Callback,
    Username,
    Password,
    Consent,
}

public sealed record FilledForm(FormKind Kind, Uri Action, IReadOnlyList<KeyValuePair<string, string>> Fields);

/// <summary>A page of a login, read as a person would: what does it want?</summary>
public sealed partial class Page(Reply reply, LoginSettings login)
{
    private readonly IHtmlDocument _document = new HtmlParser().ParseDocument(reply.Body);

    /// <summary>Where a meta refresh leads, as on Duende's page for native clients.</summary>
    public Uri? Refresh =>
        _document.QuerySelector("meta[http-equiv='refresh' i]")?.GetAttribute("content")?.Split('=', 2) is [_, var target]
            ? Resolve(target.Trim('\'', '"'))
            : null;

    /// <summary>The server's own words about what went wrong, quoted.</summary>
    public string Complaint
    {
        get
        {
            var marked = _document.QuerySelectorAll(
                "[role=alert], [id*='error' i], [class*='error' i], [class*='danger'], [class*='alert'], [class*='feedback']"
            );
            foreach (var hidden in _document.QuerySelectorAll("script, style"))
                hidden.Remove();
            return login.Quote(
                marked.Select(element => element.TextContent).FirstOrDefault(text => !string.IsNullOrWhiteSpace(text))
                    ?? _document.Body?.TextContent
                    ?? ""
            );
        }
    }

    /// <summary>What a program cannot get past on this page; null if there is nothing.</summary>
    public string? Obstacle =>
        _document.QuerySelector(
            "[class*='captcha' i], [class*='cf-turnstile'], input[name*='captcha' i], "
                + "script[src*='captcha' i], iframe[src*='captcha' i]"
        )
            is not null
            ? "a CAPTCHA"
        : _document
            .QuerySelectorAll<IHtmlInputElement>("input")
            .Any(input => SecondFactor().IsMatch($"{input.Name} {input.GetAttribute("autocomplete")}") && input.Type != "hidden")
        || (
            _document.QuerySelector("form[id*='webauth' i]") is not null
            && _document.QuerySelector("input[type=password], input[type=text]") is null
        )
            ? "a second factor (MFA)"
        : reply.Status == 200
        && _document.Forms.Length == 0
        && _document.Scripts.Length > 0
        && _document.QuerySelector("[id*='error' i], [class*='error' i]") is null
            ? "a page that only a script can use"
        : null;

    /// <summary>The form that carries the login on, filled in; null if there is none that we understand.</summary>
    public FilledForm? Form =>
        _document
            .Forms.Select(Fill)
            .OfType<FilledForm>()
            .OrderBy(form =>
                form.Kind switch
                {
                    FormKind.Callback => 0,
                    FormKind.Password => 1,
                    FormKind.Username => 2,
                    _ => 3,
                }
            )
            .FirstOrDefault();

    private FilledForm? Fill(IHtmlFormElement form)
    {
        var inputs = form
            .Elements.OfType<IHtmlInputElement>()
            .Where(input => !string.IsNullOrEmpty(input.Name) && !input.IsDisabled)
            .ToList();
        var button = form.Elements.FirstOrDefault(element =>
            element is IHtmlButtonElement { Type: "submit" } or IHtmlInputElement { Type: "submit" } && !Declines().IsMatch(Label(element))
        );
        if (Resolve(button?.GetAttribute("formaction") ?? form.GetAttribute("action") ?? "") is not { } action)
            return null;

        var typed = inputs.Where(input => input.Type is "text" or "email" or "tel").ToList();
        var passwords = inputs
            .Where(input => login.PasswordField is null ? input.Type == "password" : input.Name == login.PasswordField)
            .ToList();
        var user = login.UserField is not null
            ? inputs.Find(input => input.Name == login.UserField)
            : typed.Find(input => UserName().IsMatch($"{input.Name} {input.GetAttribute("autocomplete")}"))
                ?? (passwords.Count > 0 ? typed.FirstOrDefault() : null);

        // Two password fields are a registration or a change of password, and a GET would put the password in the server's logs.
        FormKind? kind =
            login.IsRedirectUri(action) ? FormKind.Callback
            : !"post".Equals(form.GetAttribute("method"), StringComparison.OrdinalIgnoreCase) || passwords.Count > 1 ? null
            : passwords.Count == 1 ? FormKind.Password
            : user is not null && typed.Count == 1 ? FormKind.Username
            : button is not null && Agrees().IsMatch(Label(button)) && !inputs.Exists(input => input.IsRequired && input.Value.Length == 0)
                ? FormKind.Consent
            : null;

        var fields = inputs
            .Where(input =>
                input.Type is not ("submit" or "button" or "reset" or "image" or "file")
                && (input.Type is not ("checkbox" or "radio") || input.IsChecked)
            )
            .Select(input =>
                KeyValuePair.Create(
                    input.Name!,
                    (
                        input == user ? login.User
                        : passwords.Contains(input) ? login.Password
                        : null
                    ) ?? input.Value
                )
            )
            .Concat(
                form.Elements.OfType<IHtmlSelectElement>()
                    .Where(select => select.Name is not null)
                    .Select(select =>
                        KeyValuePair.Create(select.Name!, select.Value ?? select.QuerySelector<IHtmlOptionElement>("option")?.Value ?? "")
                    )
            )
            .Concat(
                button?.GetAttribute("name") is { Length: > 0 } name ? [KeyValuePair.Create(name, button.GetAttribute("value") ?? "")] : []
            );
        return kind is null ? null : new(kind.Value, action, [.. fields]);
    }

    private static string Label(IElement button) => $"{button.GetAttribute("name")} {button.GetAttribute("value")} {button.TextContent}";

    private Uri? Resolve(string link) =>
        Uri.TryCreate(reply.Uri, link.Length == 0 ? "" : _document.QuerySelector("base")?.GetAttribute("href") ?? "", out var root)
        && Uri.TryCreate(root, link, out var uri)
            ? uri
            : null;

    [GeneratedRegex(@"\b(?:cancel|deny|decline|reject|abort|no|back|log ?out|forgot)\b", RegexOptions.IgnoreCase)]
    private static partial Regex Declines();

    [GeneratedRegex(@"\b(?:accept|allow|approve|authori[sz]e|confirm|consent|continue|grant|yes)", RegexOptions.IgnoreCase)]
    private static partial Regex Agrees();

    [GeneratedRegex("user|login|mail|identifier", RegexOptions.IgnoreCase)]
    private static partial Regex UserName();

    [GeneratedRegex(@"otp\b|one-time-code|two.?factor|2fa|mfa|verification.?code|authenticator|(?:^|\.)code ", RegexOptions.IgnoreCase)]
    private static partial Regex SecondFactor();
}
