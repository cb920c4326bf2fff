using TokenSigningBench.Client;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Crypto.Servers;
using TokenSigningBench.Diagnostics.Counting;
using TokenSigningBench.Diagnostics.Explaining;
using TokenSigningBench.Diagnostics.Judging;
using TokenSigningBench.Diagnostics.Model;
using TokenSigningBench.Diagnostics.Privacy;
using TokenSigningBench.Diagnostics.Reading.Stacks;

namespace TokenSigningBench.Diagnostics.Reports;

/// <summary>Puts an explanation into words.</summary>
internal sealed class CauseWriter(Judgement judgement, ServerProfile? server, UserNames users)
{
    // What tsb calibrate aims at by default, and what a statement takes within one zone.
    private const double UsualHashMs = 250;
    private const double NearDatabaseMs = 2;

    private readonly bool _namesFiles =
        judgement.Verdicts.SelectMany(verdict => verdict.Evidence.Sources).Distinct().Count() > 1;

    public Cause Write(Explanation cause)
    {
        var advice = new Advice(cause, server);

        // How long a log went on is no time of its request's.
        var hasTime = cause.Symptom?.Batches.Any(batch => batch.Outcome == Outcome.Unended) != true;
        var isOwnTime = hasTime && cause.Suspect is not null && cause.WholeMs > 0;
        string?[] sentences =
        [
            Opening(cause, advice),
            cause.Suspect is { } suspect ? Part(cause, suspect, advice, hasTime) : null,
            .. WhatWasSaid(cause),
        ];
        if (cause is { Type.Case: CauseCase.NoReason, Suspect: null })
            sentences = [.. sentences, "This evidence does not show why"];
        return new(
            cause.Id,
            hasTime ? Math.Round(cause.Ms, 3) : 0,
            advice.Fill(cause.Known?.Fix ?? cause.Type?.Fix ?? ""),
            Where(cause),
            BasisOf(cause),
            isOwnTime ? Math.Round(cause.Ms / cause.WholeMs, 6) : null,
            cause.Step?.Endpoint,
            ExpectedMs(cause)
        )
        {
            Message = string.Join(". ", sentences.OfType<string>().Select(sentence => sentence.TrimEnd('.'))),
            Affects = cause.Affects < 0.9999 ? Math.Round(cause.Affects, 6) : null,
            Concurrency = cause.Concurrency,
            Rivals = cause.Known is null ? cause.Type?.Rivals ?? [] : [],
        };
    }

    public Finding Write(MessageGroup error)
    {
        var cause = Explanation.Of(error, judgement.Verdicts[^1]);
        var written = Write(cause);
        var severity = cause.Known?.Finding == true ? Severity.Error : Severity.Warning;
        return new(
            cause.Known?.Id ?? "unknown-exception",
            severity,
            $"{written.InOneLine().TrimEnd('.')}.",
            written.Fix
        );
    }

    private static Basis BasisOf(Explanation cause) =>
        cause switch
        {
            { Known.Role: MessageRole.Vague }
            or { Type.Case: CauseCase.Loop }
            or { Known: null, Type.Rivals.Length: > 0, Type.Id: not "unexplained" } => Basis.Suspected,
            { Said: null, Symptom: not null, Type.IsCircumstance: true } => Basis.Estimated,
            _ => cause.Span?.Basis ?? Basis.Measured,
        };

    private static double? ExpectedMs(Explanation cause)
    {
        if (cause is not { IsOfLogin: true, Suspect: { } suspect })
            return null;
        var remainsMs = suspect.Type switch
        {
            { Kind: SpanKind.PasswordHash } => Math.Min(suspect.Ms, UsualHashMs),
            { Case: CauseCase.FarDatabase } => NearDatabaseMs * suspect.Runs,
            { Case: CauseCase.LargeKey } => suspect.Ms * cause.Verdict.Evidence.Key!.UsualShare,
            { Id: "many-queries" } => suspect.Ms / suspect.Runs,
            _ => 0,
        };
        return Math.Round(cause.WholeMs - suspect.Ms - suspect.CoreWaitMs + remainsMs, 3);
    }

    private static string? Opening(Explanation cause, Advice advice)
    {
        var time = Format.Time(cause.WholeMs);
        return cause switch
        {
            { Symptom: { } symptom, Sighting: { } seen } =>
                $"{SymptomWords.Of(cause, symptom)}. {Sighted(cause, seen, advice)}",
            { Symptom: { } symptom } => SymptomWords.Of(cause, symptom),
            { Sighting: { } seen } => Sighted(cause, seen, advice),
            { Suspect: null } => null,
            { Concurrency: { } atOnce } => $"With {atOnce} at once, a login takes {time}",
            { IsOfLogin: false } => $"A request to {cause.Step?.Endpoint} takes {time}",
            { Affects: < 1 } => $"{Format.Percent(cause.Affects)} of logins take {time}",
            _ => $"Your login takes {time}",
        };
    }

    private static string Sighted(Explanation cause, Sighting seen, Advice advice)
    {
        var what = advice.Fill(cause.Type!.What ?? cause.Type.Name ?? "").TrimEnd(',');
        var (time, threads) = (Format.Time(seen.Span.Ms), Format.Count(seen.Span.Runs, "thread is", "threads are"));
        return seen.Kind switch
        {
            SightingKind.LooseWork => $"The log does not show which request waits for it, but it has {time} of {what}",
            SightingKind.Connecting => $"From here, each new connection to the server spends {time} {what}",
            SightingKind.KeyAlone => "No login was timed. "
                + $"With this key, one would spend about {time} on signing, by a timing on this machine",
            SightingKind.Threads =>
                $"{Format.Count(seen.Span.Runs, "thread spends its", "threads spend their")} time on {what}",
            SightingKind.HeldThreads =>
                $"{threads} stuck in work that began before the watch did, and had not ended after {time}. "
                    + $"It is {what}",
            SightingKind.UnderWay => $"{Format.Count(seen.Span.Runs, "client has", "clients have")} waited for a reply "
                + $"since before the watch, which took {time}, and no thread is at work for them",
            _ => $"The whole process stood still for {time}",
        };
    }

    private static string Part(Explanation cause, Suspect suspect, Advice advice, bool hasTime)
    {
        var amount = suspect switch
        {
            _ when !hasTime => "The last line",
            _ when suspect.Ms > 0.98 * cause.WholeMs => "Nearly all of that",
            { Main.Basis: Basis.Estimated } => $"An estimated {Format.Time(suspect.Ms)} of that",
            _ => $"{Format.Time(suspect.Ms)} of that",
        };
        var what = advice.Fill(suspect.Type.What ?? suspect.Type.Name ?? "");
        if (
            suspect.Type is { Id: "unexplained", Kind: SpanKind.Framework }
            || (suspect.Type.IsVague && suspect.Type != cause.Type)
        )
        {
            return cause.Said is null && cause.Known is null
                ? "This evidence does not show why"
                : $"{amount} is unexplained";
        }

        var hedge = suspect is { Main.Basis: Basis.Suspected, Type.IsVague: false } ? " probably" : "";
        var isSpread = suspect.MsAt(suspect.Step) < Criteria.NearlyAll * suspect.Ms;
        var place =
            !cause.IsOfLogin ? ""
            : isSpread ? $", mostly in {suspect.Step.Endpoint}"
            : $" in {suspect.Step.Endpoint}";
        var now = suspect.Main.IsUnfinished ? ", where it is still waiting" : "";
        var wait =
            suspect.CoreWaitMs > Criteria.Noticeable
                ? $". That work also waits {Format.Time(suspect.CoreWaitMs)} for a core"
                : "";
        return $"{amount} is{hedge} {(isSpread || place == "" ? what.TrimEnd(',') : what)}{place}{now}{wait}";
    }

    private IEnumerable<string?> WhatWasSaid(Explanation cause)
    {
        if (cause.Said is { Message: var message } group)
        {
            var times = group.Count > 1 ? $" {Format.Whole(group.Count)} times" : "";
            var (source, words) = (
                users.Mask(message.Source),
                users.Mask(
                    $"{message.Exception}{(message.Exception is null ? "" : ": ")}{message.Wording.TrimEnd('.')}"
                )
            );
            yield return cause.Symptom is null
                ? $"{source ?? "The server"} said this{times}{SymptomWords.Period(group.First, group.Last)}: "
                    + $"\"{words}\""
                : $"With {(cause.Symptom.Count * cause.Portion < 1.5 ? "it" : "each")}, "
                    + $"{source ?? "the server"} said: \"{words}\"";
        }
        yield return cause.Known?.Meaning;

        var began =
            cause.Said?.First ?? cause.Symptom?.Batches.Min(batch => batch.First?.AddMilliseconds(batch.Ms ?? 0));
        var change = judgement.Messages.Changes.LastOrDefault(each =>
            each.At <= began && (began - each.At)?.TotalMilliseconds < Criteria.Idle
        );
        if (change is not null && cause.Symptom?.IsOutage != false)
        {
            var all = judgement.Messages.Changes.Count(each => each.IsStop == change.IsStop);
            var what = change.IsStop ? "began to shut down" : "started";
            yield return $"The first came {Format.Time((began - change.At)!.Value.TotalMilliseconds)} "
                + $"after the server {what}{(all > 1 ? $", which it did {all} times" : "")}";
        }
    }

    private string? Where(Explanation cause)
    {
        var span =
            cause is { Suspect.Type.IsVague: false, IsVague: true } || cause.Type?.Case == CauseCase.FarDatabase
                ? null
                : cause.Span;
        if (span?.Gap is { } gap && cause.Said is null)
        {
            return users.Mask(
                $"between {$"line {gap.FromLine} {gap.FromCategory}".TrimEnd()} "
                    + $"and {$"line {gap.ToLine} {gap.ToCategory}".TrimEnd()}"
            );
        }

        var message = cause.Said?.Message;
        var target = users.Mask(span?.Target ?? message?.Target) ?? cause.Type?.Place;
        var caller =
            span?.Caller == Frame.TopLevel
                ? $"a lambda of Program.cs in {cause.Step?.Endpoint}"
                : users.Mask(span?.Caller ?? message?.Caller);
        var place = target is not null && caller is not null ? $"{target}, from {caller}" : target ?? caller;
        if ((span?.ShownAt ?? cause.Said?.ShownAt) is not { } at)
            return place;
        var line = _namesFiles ? $"line {at.Line} of {at.File}" : $"line {at.Line}";
        return place is null ? line : $"{place} ({line})";
    }
}
