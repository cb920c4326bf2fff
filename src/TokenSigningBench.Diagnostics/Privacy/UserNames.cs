using System.Buffers;
using System.Text.RegularExpressions;

namespace TokenSigningBench.Diagnostics.Privacy;

/// <summary>
/// The names that evidence shows to be users'. A plain word in a path, a host, a category or a schema looks like any
/// other, so these are masked by name, and addresses and ids by their shape.
/// </summary>
public sealed partial class UserNames
{
    private const string Hidden = "…";
    private const int MostWords = 200_000;
    private const int ShortestWord = 3;

    // These stand in names, and where a log has none, without telling of anyone.
    private static readonly HashSet<string> Common = WordSet.Of(
        "delete from get insert into join post put select set update where account "
            + "admin anonymous api app auth client com connect empty false login net "
            + "none null org service test the token true unknown user users was"
    );

    // Far quicker to look for than the pattern.
    private static readonly SearchValues<string> Labels = SearchValues.Create(
        [
            "username",
            "user_name",
            "user=",
            "user:",
            "user '",
            "user \"",
            "user\":",
            "user\\",
            "upn",
            "login_hint",
            "subjectid",
        ],
        StringComparison.OrdinalIgnoreCase
    );

    private readonly HashSet<string> _words = new(StringComparer.OrdinalIgnoreCase);

    /// <summary>The name that a log's text gives for a user, if it gives one.</summary>
    public static string? In(string text) =>
        text.AsSpan().ContainsAny(Labels) && Labelled().Match(text) is { Success: true } labelled
            ? labelled.Groups[1].Value
        : Domain().Match(text) is { Success: true } domain
        && Address().Match(text, Math.Max(0, domain.Index - 64)) is { Success: true } address
            ? address.Value
        : null;

    /// <summary>The user whom we logged in as, whatever that name is.</summary>
    public void AddOurs(string? name)
    {
        _words.UnionWith(name is null ? [] : [name]);
        Add(name);
    }

    public void Add(string? name)
    {
        if (name is null || _words.Count >= MostWords)
            return;

        // An address's domain, or a Windows account's, is the company's.
        var words = Word()
            .Matches(Uri.UnescapeDataString(name).Split('@')[0].Split('\\')[^1])
            .Select(word => word.Value)
            .ToList();
        _words.UnionWith(
            words
                .Append(string.Concat(words))
                .Where(word => word.Length >= ShortestWord && !Common.Contains(word) && !Redaction.IsWellKnown(word))
        );
    }

    [return: System.Diagnostics.CodeAnalysis.NotNullIfNotNull(nameof(text))]
    public string? Mask(string? text)
    {
        string MaskWord(Match word) =>
            _words.Contains(word.Value)
                ? Hidden
                : Hump().Replace(word.Value, hump => _words.Contains(hump.Value) ? Hidden : hump.Value);
        return text is null ? null : Word().Replace(Id().Replace(Address().Replace(text, Hidden), Hidden), MaskWord);
    }

    [GeneratedRegex(
        """(?:user_?name|\buser|\bupn|\blogin_hint|\bSubjectId)(?:\\?"?[=:] ?\\?["']?| ['"])([\p{L}\d][\p{L}\d.@%\\_+-]{1,80})""",
        RegexOptions.IgnoreCase
    )]
    private static partial Regex Labelled();

    // It begins with a fixed character, which an address does not.
    [GeneratedRegex(@"@[\w-]{1,63}\.[A-Za-z]")]
    private static partial Regex Domain();

    [GeneratedRegex(@"(?<![\w.+-])[\w.+-]{1,64}@[\w-]{1,63}(?:\.[A-Za-z][\w-]{0,62})+")]
    private static partial Regex Address();

    [GeneratedRegex(
        "[0-9a-f]{8}(?:[-_][0-9a-f]{4}){3}[-_][0-9a-f]{12}|[0-9a-f]{16,}|(?<!(?:AADSTS|ISPN|ARJUNA)[0-9]*)[0-9]{6,}",
        RegexOptions.IgnoreCase
    )]
    private static partial Regex Id();

    [GeneratedRegex(@"[\p{L}\d]+")]
    private static partial Regex Word();

    [GeneratedRegex(@"\p{Lu}?\p{Ll}+")]
    private static partial Regex Hump();
}
