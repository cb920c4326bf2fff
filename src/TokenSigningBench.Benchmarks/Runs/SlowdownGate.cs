using System.Globalization;
using TokenSigningBench.Common.Text;

namespace TokenSigningBench.Benchmarks.Runs;

/// <summary>
/// Passes only if every later run shows that it is not slower than the baseline by more than a share.
/// </summary>
public static class SlowdownGate
{
    // A change of clock rate moves all work alike. Past this it is a busy sibling, which slows some work more than
    // other.
    private const double LargestDrift = 1.2;

    public static GateResult Judge(Comparison comparison, double share)
    {
        var later = comparison.Runs.Skip(1).ToList();
        if (
            later.Count == 0
            || later.Any(run => comparison.Changes.All(change => change.Run != run.Label) && !HasOmissions(run))
        )
        {
            throw new InputException("--fail-on needs a baseline and other runs that each share a case with it.");
        }

        return new([
            .. comparison.Changes.Select(change => Judge(change, share)).OfType<GateReason>(),
            .. later.SelectMany(Omissions),
            .. comparison.Runs.Where(run => run.Partial).Select(Interrupted),
            .. later.SelectMany(run => Warnings(comparison, run)),
        ]);
    }

    private static bool HasOmissions(Run run) => run.Failed.Count + run.Skipped.Count > 0;

    private static GateReason? Judge(Change change, double share)
    {
        var limit = $"slower:{Format.Trimmed(100 * share)}%";
        var times = string.Create(CultureInfo.InvariantCulture, $"{change.Ratio:F2} ± {change.Error:F2}×");
        var against = change.BaselineId is null ? "" : $" as {change.BaselineId}";
        var seen = $"{change.Id} takes {times} as long{against} in {change.Run}";
        GateReason Reason(GateVerdict verdict, string kind, string why) =>
            new(verdict, kind, $"{seen}, {why}.", change.Run, change.Id);

        // What the core itself did is not the work's doing. Where that was large, the verdict must hold with it and
        // without.
        var core = change.CoreRatio ?? 1;
        var own = change.Ratio / core;
        var isDrift = Math.Max(core, 1 / core) <= LargestDrift;
        var (least, most) = isDrift ? (own, own) : (Math.Min(own, change.Ratio), Math.Max(own, change.Ratio));
        if (Math.Abs(core - 1) > 0.02)
            seen += string.Create(CultureInfo.InvariantCulture, $", or {own:F2}× allowing for the core's own speed");

        // A noisy run's error understates it, so there the verdict must hold with the core's change and without it.
        var surelyAtLeast =
            (change.HasNoisyTerm ? Math.Min(own, change.Ratio) : least) * (1 - (change.Error / change.Ratio));
        if (surelyAtLeast > 1 + share)
            return Reason(GateVerdict.Failed, "slower", $"which is past {limit}");

        // The 5% floor guards against false alarms. Applied here too, it would let no unchanged work pass a limit of
        // 5%.
        if (most * (1 + (change.Measured.Error / change.Ratio)) <= 1 + share)
            return null;
        return change.HasNoisyTerm
            ? Reason(
                GateVerdict.Inconclusive,
                "noisy",
                $"and a run marks it noisy, which neither shows nor excludes {limit}. Measure again, with --thorough"
            )
            : Reason(GateVerdict.Inconclusive, "undecided", $"which neither shows nor excludes {limit}. Measure again");
    }

    private static IEnumerable<GateReason> Omissions(Run run)
    {
        GateReason Reason(Omission omission, string kind, string verb) =>
            new(
                GateVerdict.Failed,
                kind,
                $"{omission.Id} {verb} in {run.Label}: {omission.Reason}",
                run.Label,
                omission.Id
            );

        return
        [
            .. run.Failed.Select(omission => Reason(omission, "failed", "failed")),
            .. run.Skipped.Select(omission => Reason(omission, "skipped", "was skipped")),
        ];
    }

    private static GateReason Interrupted(Run run) =>
        new(
            GateVerdict.Inconclusive,
            "partial",
            $"{run.Label} was interrupted, so it lacks cases or samples. Measure it again.",
            run.Label
        );

    private static IEnumerable<GateReason> Warnings(Comparison comparison, Run run)
    {
        var baseline = comparison.Runs[0];
        var changes = comparison.Changes.Where(change => change.Run == run.Label).ToList();
        var accounted = changes
            .Select(change => change.BaselineId ?? change.Id)
            .Concat(run.Failed.Concat(run.Skipped).Select(o => o.Id));
        var absent = baseline.Measurements.Select(m => m.Id).Except(accounted).Count();
        var added = run.Measurements.Count - changes.Count;
        GateReason Warning(string kind, string message) => new(GateVerdict.Passed, kind, message, run.Label);

        if (absent > 0)
        {
            yield return Warning(
                "left-out",
                $"Not judged: {Format.Count(absent, "case")} of {baseline.Label} that {run.Label} left out."
            );
        }
        if (added > 0)
        {
            yield return Warning(
                "no-baseline",
                $"Not judged: {Format.Count(added, "case")} of {run.Label} that {baseline.Label} lacks."
            );
        }
        if (comparison.ClockNote(run) is { } note)
            yield return Warning("clocks", note);
    }
}
