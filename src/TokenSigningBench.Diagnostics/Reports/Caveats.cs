using TokenSigningBench.Common.Text;
using TokenSigningBench.Diagnostics.Model;
using static TokenSigningBench.Diagnostics.Model.CaveatKind;

namespace TokenSigningBench.Diagnostics.Reports;

/// <summary>The words for what limits the evidence.</summary>
internal static class Caveats
{
    public static string InWords(this Caveat caveat)
    {
        var (subject, count, of) = (caveat.Subject, Format.Whole(caveat.Count), Format.Whole(caveat.Of));
        return caveat.Kind switch
        {
            UnreadInput => $"{subject} could not be read, so what it holds is not counted.",
            CutOff => $"{subject} is cut off, so this is from its first part only.",
            UnreadLines => $"{count} of the {of} lines of {subject} could not be read.",
            UnreadTimes => $"The times of {count} lines of {subject} could not be read, so a slow hour may be hidden.",
            LostRequests => $"{count} of the requests could not be read whole, so some logins may be missing.",
            LostEvents =>
                $"{count} events were lost, so some logins or their parts may be missing. Watch at a quieter hour.",
            NoStatuses => "The evidence has no status codes, so a login that failed may look like any other.",
            UnitInDoubt => $"The access log does not say in which unit its times are. They were read as {subject}.",
            ProcessExited => $"The watch ended early, because {subject} exited. Its log should say why.",
            EventsBrokeOff =>
                $"The watch ended early, because the events of {subject} broke off. It may be shutting down.",
            KeepFailed =>
                $"The file of --keep-trace could not be written, so it is cut off and the watch ended. {subject}",
            MethodsUnnamed => "The process did not list its methods at the end, so none can be named.",
            NotReached =>
                $"{count} of our {of} requests did not reach {subject}. Name the process that serves this URL, and if "
                    + "there are several nodes, that node's own address. A proxy must pass on the traceparent header.",
            LightWatch => "The light watch sees times and statuses, and no causes.",
            OutcomesHidden => $"{subject} only ever answers 200, which there may as well be a refusal.",
            ManyRefused => $"{count} of {of} logins were refused, which is more than people mistype.",
            NextStepUnseen => $"{count} logins should each have led to a {subject} request, and the evidence has none. "
                + "Either they stop there, or that request goes to another host.",
            RejectionsUnowned =>
                $"The token endpoint rejected {count} requests beside {of} logins. Services get tokens there too, "
                    + "so the counts cannot tell whose they were. The server's own log can.",
            NoDurations => "The evidence gives no request's time, so it can show failures, and never health.",
            ServicesRejected => $"The token endpoint also rejected {count} requests. "
                + "Every login got its token, so they were services' or refreshes.",
            DatesAmbiguous => $"The dates of {subject} could be read with day and month either way round. "
                + "The order that puts them closest together was taken.",
            Overlapping => $"{count} login requests overlapped others, "
                + "so the queries and calls made meanwhile cannot be attributed. "
                + "Log each request's id: IncludeScopes for the console, or RequestId in your template.",
            SampledSeldom =>
                $"With so many threads, stacks were sampled only a few times a second, so as not to slow {subject}. "
                    + "Waits are measured, and the parts of the computing are rough. More logins make them finer.",
            RuntimeAsync =>
                "From .NET 11 on, a method may be compiled with runtime async, and its awaits are then not reported. "
                    + "A wait in one is unexplained here.",
            SigningEstimated => $"Signing was not measured on the server, and is estimated. {subject}",
            InTurnOnly => $"We made {count} logins in turn. Raise --samples to catch a rarer fault, "
                + "or add --concurrency 24 to see what appears only under load.",
            ProbeRefused =>
                $"The server did not grant an optional probe with response type '{subject}', so it was not repeated.",
            _ => $"The discovery document at that address names the issuer {subject}, which is what was diagnosed.",
        };
    }
}
