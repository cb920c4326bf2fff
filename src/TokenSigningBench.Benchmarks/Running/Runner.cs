using System.Diagnostics;
using BenchmarkDotNet.Loggers;
using BenchmarkDotNet.Running;
using TokenSigningBench.Benchmarks.Runs;
using TokenSigningBench.Common.Statistics;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Crypto.Timing;

namespace TokenSigningBench.Benchmarks.Running;

/// <param name="Done">The share of the run that is behind it, from 0 to 1.</param>
/// <param name="Left">Unknown until every case has been prepared.</param>
public sealed record RunProgress(string Activity, double Done, TimeSpan? Left);

public sealed record Outcome(
    IReadOnlyList<Measurement> Measurements,
    IReadOnlyList<Omission> Failed,
    IReadOnlyList<Omission> Skipped,
    double? Contention = null,
    double? YardstickMs = null
);

/// <summary>Checks every case, then times them in rounds. If it is cancelled, it returns what it has.</summary>
public sealed class Runner(Rigour rigour, string folder, Action<RunProgress> progress, CancellationToken cancellation)
{
    private readonly List<Omission> _failed = [];
    private readonly List<Omission> _skipped = [];

    public Outcome Run(IReadOnlyList<Case> cases, Fixtures fixtures)
    {
        var prepared = Prepare(cases, fixtures);
        if (prepared.Count == 0 || cancellation.IsCancellationRequested)
            return new([], _failed, _skipped);

        var scratch = Directory.CreateTempSubdirectory("tsb-");
        try
        {
            WarmUp(prepared);
            return Measure(prepared, scratch.FullName);
        }
        finally
        {
            scratch.Delete(recursive: true);
        }
    }

    private List<PreparedCase> Prepare(IReadOnlyList<Case> cases, Fixtures fixtures)
    {
        List<PreparedCase> prepared = [];
        foreach (var definition in cases.TakeWhile(_ => !cancellation.IsCancellationRequested))
        {
            progress(new($"Checking {definition.Id}", 0, null));
            try
            {
                if (definition.EstimateMs?.Invoke() is { } ms && ms * Rigour.FewestSamples > rigour.CaseLimitMs)
                {
                    _skipped.Add(
                        new(
                            definition.Id,
                            $"One call would take about {Format.Time(ms)}, and a {rigour.Name} run "
                                + $"allows {Format.Time(rigour.CaseLimitMs)} for {Rigour.FewestSamples}."
                        )
                    );
                }
                else
                {
                    prepared.Add(new(definition, fixtures));
                }
            }
            catch (CaseSkippedException skipped)
            {
                _skipped.Add(new(definition.Id, skipped.Message));
            }
            catch (Exception error)
            {
                // Whatever a case throws, it has failed and the others still count.
                _failed.Add(new(definition.Id, error.Message));
            }
        }

        return prepared;
    }

    // Only quick calls spend a noticeable share in managed code that starts unoptimised. HashTimer warms up the managed
    // hashes.
    private void WarmUp(List<PreparedCase> cases)
    {
        const double QuickCallMs = 3;
        void Try(PreparedCase quick, Action call)
        {
            try
            {
                if (quick.Failure is null && !cancellation.IsCancellationRequested)
                    call();
            }
            catch (Exception error)
            {
                quick.Failure = error.Message;
            }
        }

        // A case in a managed library shares none of its code with the others, so it is optimised by itself.
        foreach (
            var alike in cases
                .Where(c => c.CallMs < QuickCallMs)
                .GroupBy(c => c.Definition.Work.Library)
                .Select(group => group.ToList())
        )
        {
            Jit.WarmUp(() => alike.ForEach(c => Try(c, () => c.Operation.Invoke())));
            alike.ForEach(c => Try(c, c.Plan));
        }
    }

    private Outcome Measure(List<PreparedCase> cases, string scratch)
    {
        var clock = Stopwatch.StartNew();
        List<double> callsMs = [.. cases.Select(c => c.CallMs)];
        var schedule = rigour.For(callsMs);
        var plannedMs = schedule.PlannedMs(callsMs);
        var doneMs = 0.0;
        void Starting(PreparedCase next)
        {
            // The plan, corrected by how far the clock has run ahead of it; the first seconds say little about that.
            var pace = (clock.Elapsed.TotalMilliseconds + 10_000) / (doneMs + 10_000);
            progress(
                new(next.Definition.Id, doneMs / plannedMs, TimeSpan.FromMilliseconds((plannedMs - doneMs) * pace))
            );
            doneMs += rigour.RoundMs(next.CallMs);
        }

        using var log = new StreamLogger(Path.Combine(folder, BenchmarkDotNetFiles.Log));
        var executor = new SamePriorityExecutor(Starting, cancellation);
        var setup = new BenchmarkDotNetSetup(rigour, executor, log, scratch);
        BenchmarkRunner.Run(setup.Describe(cases));
        var yardstick = new Yardstick();
        for (var round = 1; round < schedule.Rounds && !cancellation.IsCancellationRequested; round++)
        {
            yardstick.Sample();
            foreach (var due in cases.Where(c => schedule.IsDue(round, c.CallMs)).Shuffle())
                executor.Sample(due, round);
        }

        if (!cancellation.IsCancellationRequested)
        {
            cases.ForEach(c =>
                c.Failure ??=
                    c.Rounds.Count == 0 ? $"BenchmarkDotNet gave no result. See {BenchmarkDotNetFiles.Log}." : null
            );
        }
        _failed.AddRange(
            cases.Where(c => c.Failure is not null).Select(c => new Omission(c.Definition.Id, c.Failure!))
        );

        var finished = cases
            .Where(c =>
                c.Failure is null && c.Rounds.Sum(round => round.Results.Workload.Count) >= Rigour.FewestSamples
            )
            .ToList();
        var reports = finished
            .Zip(setup.Describe(finished).BenchmarksCases, (c, benchmark) => new PooledReport(c, benchmark))
            .ToList();
        if (reports.Count > 0)
            BenchmarkDotNetFiles.Export([.. reports.Select(pooled => pooled.Report)], folder, clock.Elapsed);

        var contention = Contention(finished);
        return new(
            [.. reports.Select(pooled => pooled.ToMeasurement(contention))],
            _failed,
            _skipped,
            contention,
            yardstick.Ms
        );
    }

    // A thread that is computing is off its core only because other work has it. A run with no such case spins to find
    // out.
    private static double Contention(List<PreparedCase> cases)
    {
        var rounds = cases.Where(c => c.Operation.Clock == Clock.ThreadCpu).SelectMany(c => c.Rounds).ToList();
        var cpuMs = rounds.SelectMany(round => round.Results.Workload).Sum(sample => sample.Nanoseconds) / 1e6;
        var wallMs = rounds.Sum(round => round.WallMs);
        if (rounds.Count == 0)
        {
            var spin = Sampler.Instance.Sample(new(() => Thread.SpinWait(10_000)), Effort.Sustained);
            (cpuMs, wallMs) = (spin.Ms, spin.Ms + spin.WaitMs);
        }

        return Math.Round(Math.Max(0, 1 - (cpuMs / wallMs)), 3);
    }
}
