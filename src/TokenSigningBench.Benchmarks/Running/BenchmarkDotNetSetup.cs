using System.Globalization;
using BenchmarkDotNet.Columns;
using BenchmarkDotNet.Configs;
using BenchmarkDotNet.Engines;
using BenchmarkDotNet.Jobs;
using BenchmarkDotNet.Loggers;
using BenchmarkDotNet.Parameters;
using BenchmarkDotNet.Reports;
using BenchmarkDotNet.Running;
using BenchmarkDotNet.Toolchains;
using BenchmarkDotNet.Toolchains.InProcess.Emit;

namespace TokenSigningBench.Benchmarks.Running;

/// <summary>
/// Describes our cases to BenchmarkDotNet. In-process, because an installed tool has no project to build a child from.
/// </summary>
internal sealed class BenchmarkDotNetSetup(Rigour rigour, IExecutor executor, ILogger logger, string scratchFolder)
{
    private static readonly Type Benchmark = typeof(OperationBenchmark);
    private static readonly SummaryStyle Style = SummaryStyle
        .Default.WithMaxParameterColumnWidth(120)
        .WithCultureInfo(CultureInfo.InvariantCulture);
    private static readonly ParameterDefinition Parameter = new(
        nameof(OperationBenchmark.Case),
        false,
        [],
        false,
        typeof(PreparedCase),
        0
    );

    private readonly InProcessToolchain _toolchain = new(executor);

    /// <summary>The job for a case: never one that changes the Windows power plan.</summary>
    public static Job JobFor(Rigour rigour, double callMs)
    {
        var job = Job.Default.DontEnforcePowerPlan();

        // The case is warm, and an empty call's few nanoseconds are far below the error of the quickest case.
        // Collections fall where they would in a server, not between the samples.
        return rigour == Rigour.Thorough
            ? job
            : job.WithStrategy(RunStrategy.Monitoring)
                .WithGcForce(false)
                .WithInvocationCount(rigour.Invocations(callMs))
                .WithUnrollFactor(1)
                .WithWarmupCount(0)
                .WithIterationCount(1)
                .WithEvaluateOverhead(false);
    }

    public BenchmarkRunInfo Describe(IEnumerable<PreparedCase> cases)
    {
        var manual = ManualConfig
            .CreateEmpty()
            .AddLogger(logger)
            .AddColumnProvider(DefaultColumnProviders.Params, DefaultColumnProviders.Statistics)
            .WithSummaryStyle(Style)
            .WithArtifactsPath(scratchFolder)
            .WithOptions(ConfigOptions.DisableLogFile);
        var config = ImmutableConfigBuilder.Create(manual);
        var (invoke, setup) = (
            Benchmark.GetMethod(nameof(OperationBenchmark.Invoke))!,
            Benchmark.GetMethod(nameof(OperationBenchmark.Setup))
        );
        return new(
            [
                .. cases.Select(prepared =>
                    BenchmarkCase.Create(
                        new Descriptor(Benchmark, invoke, setup, operationsPerInvoke: prepared.Operation.Count),
                        JobFor(rigour, prepared.CallMs)
                            .WithClock(prepared.Clock)
                            .WithToolchain(_toolchain)
                            .WithId(rigour.Name),
                        new ParameterInstances([new ParameterInstance(Parameter, prepared, Style)]),
                        config
                    )
                ),
            ],
            Benchmark,
            config
        );
    }

    private sealed class InProcessToolchain(IExecutor executor)
        : Toolchain(nameof(InProcessEmitToolchain), new InProcessEmitGenerator(), new InProcessEmitBuilder(), executor)
    {
        public override bool IsInProcess => true;
    }
}
