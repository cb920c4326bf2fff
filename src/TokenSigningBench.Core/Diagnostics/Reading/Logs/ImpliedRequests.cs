using System.Text.RegularExpressions;
using TokenSigningBench.Core.Diagnostics.Model;

namespace TokenSigningBench.Core.Diagnostics.Reading.Logs;

/// <summary>
/// Where requests are not logged, IdentityServer's own first line starts one, and its last line ends it. What follows until the
/// next is idleness.
/// </summary>
internal sealed partial class ImpliedRequests(LogTrace log)
{
    // A later line is not the same request's, as no client waits this long.
    private static readonly TimeSpan Longest = TimeSpan.FromSeconds(100);

    private OpenRequest? _open;
    private LogTime? _latest;

    /// <returns>Whether the entry was taken as such a request's.</returns>
    public bool Add(LogEntry entry, Func<OpenCalls, Work?> workIn)
    {
        if (entry.Event is EndpointInvoked || entry.Time?.At - _latest?.At > Longest)
            Close();
        if (entry is { Event: EndpointInvoked { Path: var path }, Time: not null })
        {
            _open = new(0)
            {
                Started = new(path.EndsWith("/token", StringComparison.Ordinal) ? "POST" : "GET", path),
                StartedAt = entry.Time,
            };
        }
        if (_open is null)
            return false;

        _open.See(entry, workIn(_open.Calls));
        _latest = entry.Time ?? _latest;
        if (LastLine().IsMatch(entry.Text))
            Close();
        return true;
    }

    /// <summary>The log has shown that it reports requests after all.</summary>
    public OpenRequest? Take()
    {
        (var open, _open) = (_open, null);
        return open;
    }

    public void Close()
    {
        if (Take() is { } request && (_latest?.At - request.StartedAt?.At)?.TotalMilliseconds is > 0 and var ms)
            log.Ended(request.Started, request, ms, Outcome.Succeeded, status: null, _latest);
    }

    [GeneratedRegex(@"[Tt]oken request success|Authorize endpoint response|Showing (?:login|consent)|End userinfo request")]
    private static partial Regex LastLine();
}
