using System.Text.RegularExpressions;
using TokenSigningBench.Diagnostics.Model;

namespace TokenSigningBench.Diagnostics.Reading.Logs;

/// <summary>One call of a logger, in any format. Its text is raw, and may hold names and secrets.</summary>
/// <param name="Line">The number of its first line.</param>
/// <param name="Head">The text in which its category stands.</param>
internal sealed partial record LogEntry(long Line, LogTime? Time, string Head, string Text)
{
    /// <summary>The container that wrote it, where a file mixes several.</summary>
    public string Writer { get; init; } = "";

    public string? RequestId { get; init; }

    /// <summary>What it reports, if that is something that we know.</summary>
    public LogEvent? Event { get; init; }

    /// <summary>Null where it stands in the text.</summary>
    public Level? Level { get; init; }

    /// <summary>It may tell of trouble.</summary>
    public bool MayTell { get; init; }

    /// <summary>The trouble that it tells of.</summary>
    public Message? Message { get; init; }

    /// <summary>A user's name that stood beside its text.</summary>
    public string? User { get; init; }

    public bool IsSerilog { get; init; }

    /// <summary>
    /// Only what is spelt as a type is, in the place where loggers put it: a message may begin with a person's name.
    /// </summary>
    public string? Category => CategoryName().Match(Head) is { Success: true } match ? match.Groups[1].Value : null;

    // The console's "Name[1]", NLog's "|Name|", JBoss's "[org.name]" and log4net's "Name - ". Two capitalised words
    // could be a person, so they need the console's event id, or a server's or framework's first word. A name
    // that follows an exception or a sentence's words is part of the message.
    [GeneratedRegex(
        """
            ^(?:(?!Exception:|\x20[a-z]{2,}\x20[a-z]{2,}:?\x20).){0,200}?(?<![\w.@/\\-])(
                [A-Z][A-Za-z0-9]+(?:\.[A-Za-z][A-Za-z0-9]*)+(?=\[[0-9]+\])
              | (?:Microsoft|System|Duende|IdentityServer[34]?|OpenIddict|Npgsql|org\.keycloak|org\.hibernate|io\.quarkus)(?>(?:\.[A-Za-z][A-Za-z0-9]*)+)(?<!Exception)(?![\w@(+])
              | (?<=(?:[A-Z]{3,5}|Information|Debug|Warning|Error)[]|\x20]{1,4}\[?)[A-Z][A-Za-z0-9]+(?:\.[A-Z][A-Za-z0-9]*){2,}(?=[]|\t:]|\x20[-\[(]|$)
            )
            """,
        RegexOptions.IgnorePatternWhitespace
    )]
    private static partial Regex CategoryName();
}
