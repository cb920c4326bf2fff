using TokenSigningBench.Diagnostics.Model;

namespace TokenSigningBench.Diagnostics.Counting;

/// <summary>Follows the order of the replies, for the two faults that no one request shows.</summary>
internal sealed class Redirects
{
    private double? _signedInMs;
    private Batch? _return;
    private double _returnMs;
    private bool _isSentAway;

    /// <summary>
    /// A callback follows a sign-in's redirect at once. Its own sign-in is no later than the latest of all, so the time
    /// since that one is the least that it waited.
    /// </summary>
    public Histogram Waits { get; } = new();

    /// <summary>
    /// Any login ends in a page or a token. In a loop, one return follows another with only redirects between them.
    /// </summary>
    public Histogram Rounds { get; } = new();

    public void SeeOther(Request request)
    {
        _signedInMs = request.Method == "POST" && IsRedirect(request.Status) ? null : _signedInMs;
        SeeReply(request.Status);
    }

    public void See(Batch request, double startMs, double endMs)
    {
        var kind = request.Step.Kind;
        if (kind == StepKind.Callback && _signedInMs is { } signedInMs)
            Waits.Add(request with { Ms = Math.Max(0, startMs - signedInMs), MaxMs = null });
        if (request.Step.IsInLogin)
            _signedInMs = request.Step.ChecksSecret && IsRedirect(request.Status) ? endMs : null;

        if (kind is StepKind.Callback or StepKind.ProviderReturn && IsRedirect(request.Status))
            SeeReturn(request, startMs);
        else if (kind == StepKind.Authorize)
            _isSentAway = true; // With form_post, its 200 is a redirect too.
        else if (request.Step.ChecksSecret)
            _return = null;
        else
            SeeReply(request.Status);
    }

    private static bool IsRedirect(int? status) => status is >= 300 and < 400;

    private void SeeReturn(Batch request, double startMs)
    {
        if (_return is not null && _return.Step != request.Step)
            return;
        if (_return is not null && _isSentAway && startMs - _returnMs < Criteria.Hang)
            Rounds.Add(request);
        (_return, _returnMs, _isSentAway) = (request, startMs, false);
    }

    private void SeeReply(int? status) => (_return, _isSentAway) = IsRedirect(status) ? (_return, true) : (null, false);
}
