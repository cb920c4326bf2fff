using System.Diagnostics;
using BenchmarkDotNet.Loggers;
using BenchmarkDotNet.Running;
using TokenSigningBench.Core.Runs;
using TokenSigningBench.Core.Text;

namespace TokenSigningBench.Benchmarks.Running;

/// <param name="Done">The share of the run that is behind it, from 0 to 1.</param>
/// <param name="Left">Unknown until every case has been prepared.</param>
public sealed record RunProgress(string Activity, double Done, TimeSpan? Left);

public sealed record Outcome(IReadOnlyList<Measurement> Measurements, IReadOnlyList<Omission> Failed, IReadOnlyList<Omission> Skipped);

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
            var measurements = Measure(prepared, scratch.FullName);
            return new(measurements, _failed, _skipped);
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
                            $"One call would take about {Format.Time(ms)}, "
                                + $"and a {rigour.Name} run allows {Format.Time(rigour.CaseLimitMs)} for {Rigour.FewestSamples}."
                        )
                    );
                }
                else
                {
                    prepared.Add(PreparedCase.Create(definition, fixtures, rigour));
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

    private List<Measurement> Measure(List<PreparedCase> cases, string scratch)
    {
        var clock = Stopwatch.StartNew();
        var plannedMs = cases.Sum(c => rigour.RoundsFor(c.CallMs) * rigour.RoundMs(c.CallMs));
        var doneMs = 0.0;
        void Starting(PreparedCase next)
        {
            // The plan, corrected by how far the clock has run ahead of it; the first seconds say little about that.
            var pace = (clock.Elapsed.TotalMilliseconds + 10_000) / (doneMs + 10_000);
            progress(new(next.Definition.Id, doneMs / plannedMs, TimeSpan.FromMilliseconds((plannedMs - doneMs) * pace)));
            doneMs += rigour.RoundMs(next.CallMs);
        }

        using var log = new StreamLogger(Path.Combine(folder, BenchmarkDotNetFiles.Log));
        var setup = new BenchmarkDotNetSetup(rigour, new SamePriorityExecutor(Starting, cancellation), log, scratch);
        for (var round = 0; round < rigour.Rounds && !cancellation.IsCancellationRequested; round++)
        {
            // A case with fewer rounds has them spread over the run.
            var due = cases
                .Where(c => c.Failure is null && round * rigour.RoundsFor(c.CallMs) % rigour.Rounds < rigour.RoundsFor(c.CallMs))
                .ToList();
            if (due.Count > 0)
                BenchmarkRunner.Run(setup.Describe(due));
        }

        if (!cancellation.IsCancellationRequested)
        {
            cases.ForEach(c =>
                c.Failure ??= c.Rounds.Count == 0 ? $"BenchmarkDotNet gave no result. See {BenchmarkDotNetFiles.Log}." : null
            );
        }
        _failed.AddRange(cases.Where(c => c.Failure is not null).Select(c => new Omission(c.Definition.Id, c.Failure!)));

        var finished = cases.Where(c => c.Failure is null && c.Rounds.Count > 0).ToList();
        var reports = finished
            .Zip(setup.Describe(finished).BenchmarksCases, (c, benchmark) => new PooledReport(c, benchmark, rigour))
            .ToList();
        if (reports.Count > 0)
            BenchmarkDotNetFiles.Export([.. reports.Select(pooled => pooled.Report)], folder, clock.Elapsed);
        return [.. reports.Select(pooled => pooled.ToMeasurement())];
    }
}
