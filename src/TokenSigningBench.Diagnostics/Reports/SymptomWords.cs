using System.Globalization;
using TokenSigningBench.Client;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Diagnostics.Counting;
using TokenSigningBench.Diagnostics.Explaining;
using TokenSigningBench.Diagnostics.Judging;
using TokenSigningBench.Diagnostics.Model;
using TokenSigningBench.Diagnostics.Reading.Logs;

namespace TokenSigningBench.Diagnostics.Reports;

/// <summary>Says whom a symptom hits, and when.</summary>
internal static class SymptomWords
{
    /// <summary>One or two sentences, with no last full stop.</summary>
    public static string Of(Explanation cause, Symptom symptom)
    {
        var (endpoint, time, when) = (symptom.At.Step.Endpoint, Format.Time(cause.WholeMs), When(symptom));
        var (who, place) = Who(cause, symptom);
        var after = cause.WholeMs > 0 ? $", after {time}" : "";
        var status = symptom.Batches.Commonest(batch => batch.Status);
        var what = (symptom.Kind, symptom.Batches.Commonest(batch => batch.Outcome)) switch
        {
            (SymptomKind.Fails, _) when symptom.At.Step.Kind == StepKind.ErrorPage =>
                $"ended at the error page, {endpoint}{when}",
            (SymptomKind.Fails, _) => $"failed{(status >= 400 ? $" with {status}" : "")}{place}{when}{after}",
            (SymptomKind.Hangs, Outcome.Abandoned) => $"got no reply{place} before the client gave up{when}{after}",
            (SymptomKind.Hangs, Outcome.Unended) => $"began{place}{when}, and had no last line when the log ended",
            (SymptomKind.Hangs, _) => $"had still not ended{place}{after}",
            (SymptomKind.Refuses, _) => $"did not get past {endpoint}{when}",
            (SymptomKind.Stops, _) => $"passed the step before {endpoint}, and never arrived there",
            (SymptomKind.Loops, _) =>
                $"went round in a loop: {endpoint} was followed by nothing but redirects, and then by itself again",
            (SymptomKind.ComesLate, _) =>
                $"waited {time} between the sign-in's redirect and {endpoint}, outside the server",
            _ => $"took {time}{place}{when}{Usually(symptom, cause.WholeMs)}",
        };
        return $"{who} {what}{Meaning(symptom.Circumstances)}";
    }

    /// <summary>With no date where the evidence has none.</summary>
    public static string Period(DateTimeOffset? first, DateTimeOffset? last)
    {
        static string Moment(DateTimeOffset at, bool withDate) =>
            at.ToString(withDate ? "HH:mm:ss 'on' d MMMM" : "HH:mm:ss", CultureInfo.InvariantCulture);
        if (first is not { } from || last is not { } to)
            return "";
        var hasDate = from.Year > LogTime.NoDate.Year;
        return (to - from).TotalSeconds < 1
            ? $" at {Moment(to, hasDate)}"
            : $" from {Moment(from, hasDate && from.Date != to.Date)} to {Moment(to, hasDate)}";
    }

    private static (string Who, string Place) Who(Explanation cause, Symptom symptom)
    {
        var (step, count, all) = (
            symptom.At.Step,
            Math.Max(1, Math.Round(symptom.Count * cause.Portion)),
            symptom.At.Batches.Total()
        );
        var ours = cause.Verdict.Evidence.OurLogins.Total(login => login.IsOurCrowd == symptom.At.IsOurCrowd);
        var logins = ours > 0 ? ours : cause.Verdict.Logins.Count;
        var isOfLogins =
            (step.IsInLogin || step.Kind == StepKind.ErrorPage) && (all <= logins || symptom.Kind == SymptomKind.Stops);
        var crowd = symptom.At.IsOurCrowd ? " that were made at once" : "";
        return (isOfLogins, isOfLogins ? logins : all) switch
        {
            (true, 1) => ("The only login", $" in {step.Endpoint}"),
            (true, _) => ($"{Format.Whole(count)} of {Format.Whole(logins)} logins{crowd}", $" in {step.Endpoint}"),
            (false, 1) => ($"The only request to {step.Endpoint}", ""),
            _ => (
                $"{Format.Whole(count)} of {Format.Whole(all)} requests to "
                    + $"{step.Endpoint}{(all > symptom.Of ? $", beside {Format.Whole(logins)} logins," : crowd)}",
                ""
            ),
        };
    }

    private static string When(Symptom symptom)
    {
        var (first, last) = (symptom.Batches.Min(batch => batch.First), symptom.Batches.Max(batch => batch.Last));
        if (symptom.IsOutage || symptom.Circumstances.Hours is [])
            return symptom.Kind == SymptomKind.Slow ? "" : Period(first, last);

        var runs = symptom.Circumstances.Hours.Index().GroupBy(each => each.Item - each.Index, each => each.Item);
        var isOneDay = first?.Year > LogTime.NoDate.Year && first?.Date == last?.Date;
        var date = isOneDay ? first?.ToString(" 'on' d MMMM", CultureInfo.InvariantCulture) : "";
        return $" {Format.List(runs.Select(run => $"from {run.First():00}:00 to {run.Last() + 1:00}:00"))}{date}";
    }

    private static string Usually(Symptom symptom, double slowMs) =>
        symptom.At.Timed.Where(batch => !symptom.Shows(batch)).PercentileMs(0.5) is > 0 and var ms
        && Criteria.Contrast * ms < slowMs
            ? $", where the others take {Format.Time(ms)}"
            : "";

    private static string Meaning(Circumstances circumstances) =>
        circumstances switch
        {
            { IsPeak: true, Rise: { } rise } =>
                $". There are {Format.Times(rise)} as many logins then, so it is a peak",
            { Crowd: { } most } => $". That happens only beside other logins, up to {most} at once",
            { Warmth: Warmth.AfterStart } => ". The server had just started",
            { Warmth: not Warmth.Warm } => ". That was the first request there, or the first after a long quiet",
            { Rise: not null } => ". There are not many more logins then, so it is no peak",
            _ => "",
        };
}
