using System.Text.Json;
using TokenSigningBench.Core.Diagnostics.Model;
using TokenSigningBench.Core.Diagnostics.Privacy;
using TokenSigningBench.Core.Inputs;
using TokenSigningBench.Core.Servers;
using TokenSigningBench.Core.Text;

namespace TokenSigningBench.Core.Diagnostics.Reading.Exports;

/// <summary>Gathers spans into requests. A request's spans come in any order but close together, so only a window of them is held.</summary>
/// <param name="read">Gives null for an object that is no span.</param>
internal sealed class SpanExport(string format, Func<JsonElement, ExportedSpan?> read, LoginEndpoints endpoints) : IExport
{
    private const int Window = 50_000;

    private const string NextStep =
        "Export spans for the database driver and for HttpClient too, if they are missing. On a .NET server, tsb diagnose --pid ID shows the rest.";

    private const string ForKeycloak =
        "Take a thread dump during a slow login, with jcmd PID Thread.print, which shows what no span covers.";

    private readonly LoginSample _sample = new(endpoints);
    private readonly HashSet<SpanKind> _visible = [];
    private readonly UserNames _users = new();
    private readonly List<ExportedSpan> _held = [];
    private long _spans;
    private double _quickestArgon2Ms = double.PositiveInfinity;
    private ServerProfile? _server;

    public bool TryRead(JsonElement value, InputContents contents)
    {
        if (read(value) is not { } span)
        {
            // One with no times may have been a request. A log record names its span too, but has no name of its own.
            var isSpan =
                (value.Text("name") ?? value.Text("operationName")) is not null
                && (value.Text("traceId") ?? value.Text("traceID")) is not null;
            _sample.LostRequests += isSpan ? 1 : 0;
            return isSpan;
        }

        _spans++;
        _held.Add(span);
        _users.Add(span.User);
        _server ??= span.IsKeycloak || span.Kind == SpanKind.PasswordHash ? KeycloakProfile.Instance : null;
        _quickestArgon2Ms = span.IsArgon2 ? Math.Min(_quickestArgon2Ms, span.Ms) : _quickestArgon2Ms;

        // Some spans of a driver or of HttpClient do not prove that every query or call has one.
        if (span.Kind == SpanKind.PasswordHash)
            _visible.Add(SpanKind.PasswordHash);
        if (_held.Count == Window)
            Release(Window / 2);
        return true;
    }

    public void Finish(InputContents contents)
    {
        if (_spans == 0)
            throw new InputException($"It is an export of {format} with no span in it. Export a time in which people logged in.");

        Release(_held.Count);
        var trace = _sample.ToTrace(EvidenceKind.Spans, new(contents.Name) { Sees = [.. _visible] }) with
        {
            NextStep = _server is null ? NextStep : ForKeycloak,
            Server = _server,
        };
        contents.Recorded = new($"{Format.Count(_spans, "span")} of {format}", trace) { Users = _users };
    }

    // A lambda would share its closure with the locals of Release, and each kept login would hold on to those.
    private double QuickestArgon2Ms() => _quickestArgon2Ms;

    // Takes the traces that the oldest spans belong to.
    private void Release(int oldest)
    {
        var ids = _held.Take(oldest).Select(span => span.TraceId).ToHashSet();
        var trees = _held
            .Where(span => ids.Contains(span.TraceId))
            .GroupBy(span => span.TraceId)
            .Select(spans => new SpanTree(spans, QuickestArgon2Ms));
        foreach (var request in trees.SelectMany(tree => tree.Requests).OrderBy(request => request.Start))
            _sample.Add(request);

        _held.RemoveAll(span => ids.Contains(span.TraceId));
    }
}
