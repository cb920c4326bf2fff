using System.Net;
using TokenSigningBench.Core.Text;

namespace TokenSigningBench.Core.Live;

/// <summary>The client and the user to log in as. Not a record, so that no secret can be printed with it.</summary>
public sealed class LoginSettings
{
    public required Trust Trust { get; init; }

    public required string ClientId { get; init; }

    public string? ClientSecret { get; init; }

    /// <summary>Exactly as it was registered. Null where there is only a client to time.</summary>
    public string? RedirectUri { get; init; }

    public string? Scope { get; init; }

    public string ResponseType { get; init; } = "code";

    public string? ResponseMode { get; init; }

    public string? User { get; init; }

    public string? Password { get; init; }

    /// <summary>A browser's Cookie header, in place of a user and password.</summary>
    public string? Cookie { get; init; }

    public string? UserField { get; init; }

    public string? PasswordField { get; init; }

    public bool HasLogin => Password is not null || Cookie is not null;

    /// <summary>The same settings for another client and user.</summary>
    public LoginSettings For(Inputs.RealmClient client, Inputs.RealmUser? user) =>
        new()
        {
            Trust = Trust,
            ClientId = client.Id,
            ClientSecret = client.Secret,
            RedirectUri = client.RedirectUris.ElementAtOrDefault(0),
            Scope = Scope,
            User = user?.Name,
            Password = user?.Password,
            UserField = UserField,
            PasswordField = PasswordField,
        };

    public bool IsRedirectUri(Uri uri)
    {
        const UriComponents UpToPath = UriComponents.SchemeAndServer | UriComponents.Path;
        return RedirectUri is not null && Uri.Compare(uri, new(RedirectUri), UpToPath, UriFormat.Unescaped, StringComparison.Ordinal) == 0;
    }

    /// <summary>Makes the server's own words safe to print: it may repeat what it was sent.</summary>
    public string Quote(string text)
    {
        var cookieValues = (Cookie ?? "").Split(';').Select(pair => pair.Split('=', 2)[^1].Trim()).Where(value => value.Length > 3);
        string[] secrets = [Password ?? "", ClientSecret ?? "", .. cookieValues];
        var spellings = secrets.SelectMany(secret => new[] { secret, WebUtility.UrlEncode(secret), Uri.EscapeDataString(secret) });
        foreach (var spelling in spellings.Where(spelling => spelling.Length > 0))
            text = text.Replace(spelling, "***", StringComparison.Ordinal);

        var words = string.Join(' ', text.Split((char[]?)null, StringSplitOptions.RemoveEmptyEntries).Select(Format.Shorten));
        return $"\"{(words.Length <= 240 ? words : words[..240] + "…")}\"";
    }
}
