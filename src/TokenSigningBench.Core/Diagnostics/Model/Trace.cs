using TokenSigningBench.Core.Diagnostics.Privacy;
using TokenSigningBench.Core.Servers;
using TokenSigningBench.Core.Signing;
using TokenSigningBench.Core.Text;

namespace TokenSigningBench.Core.Diagnostics.Model;

/// <summary>The logins that some evidence shows. It holds no user name, literal, query string, token or secret.</summary>
public sealed record Trace(EvidenceKind Kind, IReadOnlyList<TracedLogin> Logins, Coverage Coverage)
{
    /// <summary>The server whose code was seen to run.</summary>
    public ServerProfile? Server { get; init; }

    /// <summary>The key that the server signs with, where the evidence shows it.</summary>
    public TracedKey? Key { get; init; }

    /// <summary>The evidence has exceptions, which are reported beside the causes.</summary>
    public bool HasExceptions { get; init; }

    /// <summary>False where it has times of day alone.</summary>
    public bool HasDates { get; init; } = true;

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
            Server = files.Select(file => file.Server).FirstOrDefault(server => server is not null),
            Pool = files.Select(file => file.Pool).MaxBy(pool => pool?.Size),
            Gaps = gapped.Gaps,
            Coverage = coverage,
        };
    }

    /// <summary>The one place where the evidence's own words are made fit to print.</summary>
    public Trace Without(UserNames users)
    {
        Dictionary<string, string> masked = [];
        string? Mask(string? text) => text is null ? null : masked.GetValueOrDefault(text) ?? (masked[text] = users.Mask(text));

        var spans = WithSpans(
            span => span with { Target = Mask(span.Target), Caller = Mask(span.Caller), Holder = Mask(span.Holder) },
            endpoint => Mask(endpoint) ?? ""
        );
        return spans with
        {
            Pool = Pool is null ? null : Pool with { BusiestStatement = Mask(Pool.BusiestStatement) },
            Gaps = [.. Gaps.Select(gap => gap with { FromCategory = Mask(gap.FromCategory), ToCategory = Mask(gap.ToCategory) })],
            Coverage = Coverage with
            {
                OtherRoutes = Coverage.OtherRoutes?.Select(route => route with { Endpoint = users.Mask(route.Endpoint) }).ToList(),
            },
        };
    }

    private Trace WithSpans(Func<Span, Span> change, Func<string, string>? rename = null) =>
        this with
        {
            Logins =
            [
                .. Logins.Select(login =>
                    login with
                    {
                        Requests =
                        [
                            .. login.Requests.Select(request =>
                                request with
                                {
                                    Endpoint = rename?.Invoke(request.Endpoint) ?? request.Endpoint,
                                    Spans = [.. request.Spans.Select(change)],
                                }
                            ),
                        ],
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
    AccessLog,
    Spans,
    Har,
}

/// <summary>Something that the evidence shows, and does not tie to a login.</summary>
/// <param name="Span">What it points to, with the time of one occasion.</param>
/// <param name="Sentence">What was seen, with no full stop.</param>
public sealed record Clue(Span Span, string Sentence)
{
    /// <summary>An exception reports it, so it counts however short it was.</summary>
    public bool IsException { get; init; }

    /// <summary>Null where its cause's own fix is right.</summary>
    public string? Fix { get; init; }
}

/// <param name="LoginMs">What a login's private-key operations take with it, by a timing on this machine.</param>
/// <param name="UsualShare">The share of that time which the recommended key would take.</param>
public sealed record TracedKey(KeySpec Spec, double LoginMs, double UsualShare)
{
    /// <summary>The server has another crypto library than this machine, so the timing is not its own.</summary>
    public bool IsOtherLibrary { get; init; }
}

/// <summary>The database's connections, as all of the server's work uses them.</summary>
/// <param name="Size">The most that its pool may hold, if the driver tells.</param>
/// <param name="BusiestStatement">The one that ran for longest in all, if that is much of the time.</param>
public sealed record TracedPool(int? Size, string? BusiestStatement);
