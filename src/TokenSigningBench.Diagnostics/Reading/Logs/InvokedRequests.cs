using System.Text.RegularExpressions;
using TokenSigningBench.Diagnostics.Model;

namespace TokenSigningBench.Diagnostics.Reading.Logs;

/// <summary>
/// The requests of a log that has only IdentityServer's own lines. Its first line starts one. That has a time only if
/// its own last line is logged too, as whatever else follows may be a job's or the next request's.
/// </summary>
internal sealed partial class InvokedRequests(LogFile log)
{
    private const int MostOpen = 1000;

    // By their ids. With no ids there is one at a time.
    private readonly Dictionary<string, Invoked> _open = [];

    public void Add(LogEntry entry)
    {
        var id = entry.RequestId ?? "";
        if (entry.Event is EndpointInvoked { Path: var path })
        {
            if (_open.ContainsKey(id) || _open.Count == MostOpen)
                Close();

            var isToken = path.EndsWith("/token", StringComparison.Ordinal);
            _open[id] = new(new(0) { Started = new(isToken ? "POST" : "GET", path), StartedAt = entry.Time }, isToken);
        }

        if (!_open.TryGetValue(id, out var invoked) || invoked.Ms is not null)
            return;

        invoked.Request.See(entry, invoked.Request.Calls.WorkIn(entry));
        if ((invoked.IsToken ? LastOfToken() : LastOfOthers()).IsMatch(entry.Text))
            _open[id] = invoked with { Ms = (entry.Time?.At - invoked.Request.StartedAt?.At)?.TotalMilliseconds };
    }

    /// <summary>The log has shown that it reports whole requests after all.</summary>
    public void Forget() => _open.Clear();

    public void Close()
    {
        foreach (var (request, _, ms) in _open.Values)
        {
            // With no last line, an unknown message may as well be a job's.
            request.Messages.RemoveAll(message => ms is null && message is { Known: null, Level: Level.Information });
            log.Add(request, new(request.Started, Status: null, ms < 0 ? null : ms), request.StartedAt?.Plus(ms ?? 0));
        }

        Forget();
    }

    [GeneratedRegex(
        """[Tt]oken request success|Endpoint"?: ?"Token".*Token Issued|Token Issued.*Endpoint"?: ?"Token""",
        RegexOptions.Singleline
    )]
    private static partial Regex LastOfToken();

    [GeneratedRegex(
        """Authorize endpoint response|Showing (?:login|consent)|End userinfo request|Endpoint"?: ?"Authorize"""
    )]
    private static partial Regex LastOfOthers();

    private sealed record Invoked(OpenRequest Request, bool IsToken, double? Ms = null);
}
