using System.Text.RegularExpressions;
using AngleSharp.Dom;
using AngleSharp.Html.Dom;

namespace TokenSigningBench.Client;

/// <summary>In order of preference, for a page that has several forms.</summary>
internal enum FormKind
{
    /// <summary>A <c>form_post</c> response, which is submitted only to an application that we log in to.</summary>
    Callback,
    Password,
    SecondFactor,
    Username,
    Consent,
}

internal sealed record FilledForm(FormKind Kind, Uri Action, IReadOnlyList<KeyValuePair<string, string>> Fields)
{
    /// <summary>
    /// The field for a one-time code, which is left out of the others, as the code is made when it is sent.
    /// </summary>
    public string? CodeField { get; init; }
}

/// <summary>
/// Works out what one HTML form is for, and fills it in. <c>tools/k6/page.js</c> keeps the same rules.
/// </summary>
internal sealed partial class FormFiller(IHtmlFormElement form, LoginSettings login)
{
    private IEnumerable<IHtmlInputElement> Inputs =>
        form
            .Elements.OfType<IHtmlInputElement>()
            .Where(input => !string.IsNullOrEmpty(input.Name) && !input.IsDisabled);

    private IEnumerable<IHtmlInputElement> TextInputs =>
        Inputs.Where(input => input.Type is "text" or "email" or "tel");

    private IHtmlInputElement? Code =>
        login.Codes is null || Inputs.Any(IsPassword) ? null : Inputs.FirstOrDefault(IsCode);

    public static bool IsCode(IHtmlInputElement input) =>
        input.Type is not ("hidden" or "checkbox" or "radio" or "submit") && SecondFactor().IsMatch(Purpose(input));

    private static string Purpose(IHtmlInputElement input) => $"{input.Name} {input.GetAttribute("autocomplete")}";

    /// <summary>Null if the form is no part of a login.</summary>
    public FilledForm? Fill(Func<string, Uri?> resolve)
    {
        var buttons = form.Elements.Where(each =>
            each is IHtmlButtonElement { Type: "submit" } or IHtmlInputElement { Type: "submit" }
        );
        var button = buttons.FirstOrDefault(each => !Declines().IsMatch(Label(each)));
        var user = FindUser();
        var action = resolve(button?.GetAttribute("formaction") ?? form.GetAttribute("action") ?? "");
        return action is not null && Classify(action, user, button) is { } kind
            ? new(kind, action, [.. Fields(user, button)])
            {
                CodeField = kind == FormKind.SecondFactor ? Code?.Name : null,
            }
            : null;
    }

    private bool IsPassword(IHtmlInputElement input) =>
        login.PasswordField is null ? input.Type == "password" : input.Name == login.PasswordField;

    private IHtmlInputElement? FindUser()
    {
        if (login.UserField is not null)
            return Inputs.FirstOrDefault(input => input.Name == login.UserField);
        var byName = TextInputs.FirstOrDefault(input => UserName().IsMatch(Purpose(input)));
        return byName ?? (Inputs.Any(IsPassword) ? TextInputs.FirstOrDefault() : null);
    }

    private FormKind? Classify(Uri action, IHtmlInputElement? user, IElement? button)
    {
        // With no client of our own, the application is the client, and its provider's response is known by its fields.
        bool Hides(string name) => Inputs.Any(input => input.Type == "hidden" && input.Name == name);
        var isResponse =
            login.PlainAddress is not null
            && Hides("state")
            && (Hides("code") || Hides("id_token"))
            && !Inputs.Any(IsPassword);
        if (isResponse || login.IsRedirectUri(action))
            return FormKind.Callback;

        // Two password fields are a registration or a change of password, and a GET would put the password in the
        // server's logs.
        var passwords = Inputs.Count(IsPassword);
        if (passwords > 1 || !"post".Equals(form.GetAttribute("method"), StringComparison.OrdinalIgnoreCase))
            return null;
        if (passwords == 1)
            return FormKind.Password;
        if (Code is not null)
            return FormKind.SecondFactor;
        if (user is not null && TextInputs.Count() == 1)
            return FormKind.Username;

        var isComplete = !Inputs.Any(input => input.IsRequired && input.Value.Length == 0);
        return button is not null && Agrees().IsMatch(Label(button)) && isComplete ? FormKind.Consent : null;
    }

    private IEnumerable<KeyValuePair<string, string>> Fields(IHtmlInputElement? user, IElement? button)
    {
        foreach (var input in Inputs.Where(input => IsSubmitted(input) && input != Code))
        {
            var password = IsPassword(input) ? login.Password : null;
            var typed = input == user ? login.User : password;
            yield return new(input.Name ?? "", typed ?? ValueOf(input));
        }
        foreach (var select in form.Elements.OfType<IHtmlSelectElement>())
        {
            if (select.Name is not null)
            {
                yield return new(
                    select.Name,
                    select.Value ?? select.QuerySelector<IHtmlOptionElement>("option")?.Value ?? ""
                );
            }
        }
        if (button?.GetAttribute("name") is { Length: > 0 } name)
            yield return new(name, button.GetAttribute("value") ?? "");
    }

    // A browser sends "on" for a ticked box that has no value, where AngleSharp gives nothing.
    private static string ValueOf(IHtmlInputElement input) =>
        input.Type is "checkbox" or "radio" ? input.GetAttribute("value") ?? "on" : input.Value;

    private static bool IsSubmitted(IHtmlInputElement input) =>
        input.Type is "checkbox" or "radio"
            ? input.IsChecked
            : input.Type is not ("submit" or "button" or "reset" or "image" or "file");

    private static string Label(IElement button) =>
        $"{button.GetAttribute("name")} {button.GetAttribute("value")} {button.TextContent}";

    [GeneratedRegex(@"\b(?:cancel|deny|decline|reject|abort|no|back|log ?out|forgot)\b", RegexOptions.IgnoreCase)]
    private static partial Regex Declines();

    [GeneratedRegex(
        @"\b(?:accept|allow|approve|authori[sz]e|confirm|consent|continue|grant|yes)",
        RegexOptions.IgnoreCase
    )]
    private static partial Regex Agrees();

    [GeneratedRegex("user|login|mail|identifier", RegexOptions.IgnoreCase)]
    private static partial Regex UserName();

    [GeneratedRegex(
        @"otp\b|one-time-code|two.?factor|2fa|mfa|verification.?code|authenticator|(?:^|\.)code ",
        RegexOptions.IgnoreCase
    )]
    private static partial Regex SecondFactor();
}
