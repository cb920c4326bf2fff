using System.Text.RegularExpressions;
using TokenSigningBench.Core.Diagnostics.Model;

namespace TokenSigningBench.Core.Diagnostics.Reading.Logs;

/// <summary>An exception or a warning that we know. Its own text may hold a name or a token, so it is never repeated.</summary>
/// <param name="Pattern">
/// Matched against the whole entry, inner exceptions and frames included. The groups "ms" and "s" are the time waited, "size" is a
/// pool's, "place" and "url" say where, and "busy" must exceed "min".
/// </param>
/// <param name="Meaning">For a wait, what was seen, to follow "The log shows". For a finding, its message.</param>
internal sealed record KnownException(string Pattern, string Meaning)
{
    public Regex Regex { get; } = new(Pattern, RegexOptions.Singleline | RegexOptions.ExplicitCapture | RegexOptions.NonBacktracking);

    /// <summary>The wait that it ends. Null for a finding.</summary>
    public SpanKind? Kind { get; init; }

    /// <summary>One of <see cref="Details"/>. Where there is none, the frames may tell.</summary>
    public string? Detail { get; init; }

    public string? FindingId { get; init; }

    /// <summary>Null where its cause's own fix is right.</summary>
    public string? Fix { get; init; }

    public static KnownException Wait(SpanKind kind, string? detail, string pattern, string meaning, string? fix = null) =>
        new(pattern, meaning)
        {
            Kind = kind,
            Detail = detail,
            Fix = fix,
        };

    public static KnownException Finding(string id, string pattern, string message, string fix) =>
        new(pattern, message) { FindingId = id, Fix = fix };
}
