using System.Text.RegularExpressions;
using TokenSigningBench.Core.Servers;
using TokenSigningBench.Core.Signing;
using TokenSigningBench.Core.Text;

namespace TokenSigningBench.Core.Traces;

/// <summary>The logins that some evidence shows. It holds no user name, literal, query string, token or secret.</summary>
public sealed record Trace(EvidenceKind Kind, IReadOnlyList<TracedLogin> Logins, Coverage Coverage)
{
    /// <summary>The server whose code was seen to run.</summary>
    public ServerProfile? Server { get; init; }

    /// <summary>The key that the server signs with, where the evidence shows it.</summary>
    public TracedKey? Key { get; init; }

    public TracedPool? Pool { get; init; }

    public IReadOnlyList<Clue> Clues { get; init; } = [];

    /// <summary>The longest silences of a log, longest first.</summary>
    public IReadOnlyList<Gap> Gaps { get; init; } = [];

    /// <summary>The one command or setting that would show what this evidence cannot.</summary>
    public string NextStep { get; init; } = "On a .NET server, run tsb diagnose --pid ID while people log in.";

    /// <summary>It shows threads and collections, which is all that we can see.</summary>
    public bool SeesRuntime => Sees(SpanKind.Starved);

    public bool Sees(SpanKind kind) => Coverage.Sees.Contains(kind);

    /// <summary>Joins files of one kind, such as rotated logs or the logs of several nodes.</summary>
    public static Trace Join(IReadOnlyList<Trace> files)
    {
        if (files is [var only])
            return only;

        // A line number means something in one file only.
        var gapped = files.MaxBy(file => file.Gaps.Select(gap => gap.Ms).DefaultIfEmpty().Max()) ?? files[0];
        var placed = files
            .Select(file =>
                file.WithSpans(span => span with { ShownAt = span.ShownAt is { } at ? $"{at} of {file.Coverage.Source}" : null })
            )
            .ToList();
        var all = files.Select(file => file.Coverage).ToList();
        var coverage = new Coverage($"{gapped.Coverage.Source} and {Format.Count(files.Count - 1, "other file")}")
        {
            Sees = [.. all[0].Sees.Where(kind => files.All(file => file.Sees(kind)))],
            Requests = all.Sum(each => each.Requests),
            OtherRequests = all.Sum(each => each.OtherRequests),
            OtherRoutes = all[0].OtherRoutes,
            LostRequests = all.Sum(each => each.LostRequests),
            KeptRequests = all.Sum(each => each.KeptRequests),
            LostLines = all.Sum(each => each.LostLines),
            Doubts = [.. all.SelectMany(each => each.Doubts, (each, doubt) => $"{each.Source}: {doubt}")],
            Notes = [.. all.SelectMany(each => each.Notes, (each, note) => $"{each.Source}: {note}")],
        };
        return (files.MaxBy(file => file.Logins.Count) ?? files[0]) with
        {
            Logins = [.. placed.SelectMany(file => file.Logins)],
            Clues = [.. placed.SelectMany(file => file.Clues)],
            Gaps = gapped.Gaps,
            Coverage = coverage,
        };
    }

    /// <summary>A plain word at the start of a path looks like a route, so the one user name that we know is taken out by name.</summary>
    public Trace Without(string? userName)
    {
        if (string.IsNullOrEmpty(userName))
            return this;

        var asWord = new Regex($@"(?<![\p{{L}}\d]){Regex.Escape(userName)}(?![\p{{L}}\d])", RegexOptions.IgnoreCase);
        return WithSpans(span => span.Target is null ? span : span with { Target = asWord.Replace(span.Target, "…") });
    }

    private Trace WithSpans(Func<Span, Span> change) =>
        this with
        {
            Logins =
            [
                .. Logins.Select(login =>
                    login with
                    {
                        Requests = [.. login.Requests.Select(request => request with { Spans = [.. request.Spans.Select(change)] })],
                    }
                ),
            ],
            Clues = [.. Clues.Select(clue => clue with { Span = change(clue.Span) })],
        };
}

/// <summary>Traces of one kind can be joined. Those of different kinds may show the same logins.</summary>
public enum EvidenceKind
{
    Url,
    Watch,
    Log,
    Spans,
    Har,
}

/// <summary>Something that the evidence shows, and does not tie to a login.</summary>
/// <param name="Span">What it points to, with the time of one occasion.</param>
/// <param name="Sentence">What was seen, with no full stop.</param>
public sealed record Clue(Span Span, string Sentence);

/// <param name="LoginMs">What a login's private-key operations take with it, by a timing on this machine.</param>
/// <param name="UsualShare">The share of that time which RSA-2048 would take.</param>
public sealed record TracedKey(KeySpec Spec, double LoginMs, double UsualShare);

/// <summary>The database's connections, as all of the server's work uses them.</summary>
/// <param name="Size">The most that its pool may hold, if the driver tells.</param>
/// <param name="BusiestStatement">The one that ran for longest in all, if that is much of the time.</param>
public sealed record TracedPool(int? Size, string? BusiestStatement);
