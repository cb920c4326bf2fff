using TokenSigningBench.Core.Diagnostics.Model;

namespace TokenSigningBench.Core.Diagnosis.Causes;

/// <summary>HTTP, or any other wait: a directory, a mail server, a cache.</summary>
internal sealed class OutgoingCallCause() : CauseFinder("outgoing-call", "outgoing calls", SpanKind.OutgoingCall)
{
    public override string? KeyOf(Span span) => span.Target ?? span.Caller;

    public override string What(Suspect suspect) =>
        suspect switch
        {
            { Detail: { } service } => $"waiting for {service}",
            { Target: null, Caller: not null } => "a wait in your code",
            _ => "a call to another service",
        };

    public override string Fix(Suspect suspect, Trace trace) =>
        Advice(suspect.Detail)
        + (
            suspect is { Blocks: true, Detail: not Details.Directory }
                ? " It also blocks a thread, which starves the pool under load: await it."
                : ""
        );

    private static string Advice(string? service) =>
        service switch
        {
            Details.Redis =>
                "Check that Redis is up and near, with redis-cli --latency and SLOWLOG GET. So that a dead Redis costs a login nothing, set "
                    + "BacklogPolicy.FailFast and a short asyncTimeout and syncTimeout, and carry on without it.",
            Details.Directory =>
                "Check that the directory server is up and near. Reuse one bound connection, search from a narrow base on an indexed "
                    + "attribute, turn off the chasing of referrals, and set a short time-out.",
            Details.Mail =>
                "Do not send mail during a login: put it in a queue, and send it in the background. Then check that mail server.",
            Details.Database => "Check that the database is up, and that this server can reach it and log in to it.",
            Details.Cluster =>
                "Check that every node can reach the others on the cluster's ports, and look for a node that is paused by garbage collection or overloaded.",
            _ =>
                "Check that service's own health first. Then give the call a short time-out, and cache its answer or move it out of the login.",
        };
}
