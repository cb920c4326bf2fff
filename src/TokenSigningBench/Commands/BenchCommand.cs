using System.CommandLine;
using TokenSigningBench.Benchmarks;
using TokenSigningBench.Benchmarks.Running;
using TokenSigningBench.Benchmarks.Suites;
using TokenSigningBench.Common.Documents;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Crypto.Certificates;
using TokenSigningBench.Output;

namespace TokenSigningBench.Commands;

internal sealed class BenchCommand : CommandWithExamples
{
    public const string Verb = "bench";
    public const string Summary = "Time token signing and password hashing on this machine.";

    private readonly Option<bool> _quick = new("--quick") { Description = "Fewer and shorter samples" };
    private readonly Option<bool> _thorough = new("--thorough")
    {
        Description = "BenchmarkDotNet's own default rigour: about 20 s a case",
    };
    private readonly Option<string[]> _filter = new("--filter")
    {
        Description = "Only cases whose id contains this; * is a wildcard; repeatable",
        HelpName = "PATTERN",
    };
    private readonly Option<bool> _list = new("--list")
    {
        Description = "Describe the suites, list the cases and run nothing",
    };
    private readonly Option<string> _certs = SharedOptions.Certs();
    private readonly SuiteArguments _suites;
    private readonly HostOptions _hosts;
    private readonly RunOptions _run;
    private readonly Terminal _terminal;

    public BenchCommand(Terminal terminal)
        : base(Verb, Summary)
    {
        _terminal = terminal;
        Examples =
        [
            ("tsb bench", "The default suite"),
            ("tsb bench --quick --filter RS256", "A rough look at some cases"),
            ("tsb bench --list", "Describe the other suites"),
            ("tsb bench bcrypt --cost 12,14,16", "One suite, with your values"),
            ("tsb bench --cert signing.pfx", "With your own certificate"),
            ("tsb bench --cert 'pkcs11:object=signing?module-path=/opt/hsm/lib.so'", "With a key in an HSM"),
            ("tsb bench --ssh web-01 --ssh web-02", "On the servers themselves"),
            ("tsb bench bcrypt --ec2 c7a.large --ec2 c7g.large --ssh-from CIDR", "On instances rented for it"),
            ("tsb bench --label web-01 --json", "For a script"),
        ];
        AddAll(_quick, _thorough, _filter, _list, _certs);
        _run = new(this);
        _hosts = new(this, _run, terminal);
        _suites = new(this);
        SetAction(RunAsync);
    }

    private async Task<int> RunAsync(ParseResult parsed, CancellationToken cancellation)
    {
        if (_hosts.Ec2.WantsCleanup(parsed))
        {
            // Each of these would seem to narrow what is removed.
            parsed.RefuseUnused(
                this.Named("--ec2", "--subnet", "--security-group", "--ami", "--label"),
                "with --ec2-cleanup"
            );
            return await _hosts.Ec2.CleanUpAsync(parsed, _run.WantsJson(parsed));
        }

        var rigour = (parsed.GetValue(_quick), parsed.GetValue(_thorough)) switch
        {
            (true, true) => throw new InputException(
                "--quick and --thorough exclude each other. Give one, or neither."
            ),
            (true, _) => Rigour.Quick,
            (_, true) => Rigour.Thorough,
            _ => Rigour.Default,
        };
        var (suites, options, held) = _suites.Read(parsed, _terminal);
        using var userKey = options.UserKey;
        var plan = Plan.Create(suites, options, parsed.GetValue(_filter) ?? []);
        if (parsed.GetValue(_list))
        {
            List(_suites.NamesAny(parsed) ? suites : SuiteCatalogue.All, plan, _run.WantsJson(parsed));
            return ExitCode.Done;
        }

        OptimizedBuild.Require(typeof(Runner).Assembly);
        if (_hosts.HasHosts(parsed))
        {
            if (held is not null)
            {
                throw new InputException(
                    "A key on a token or in a store is timed only where it is held. Run tsb there."
                );
            }

            var flags = new[] { _quick, _thorough }.Where(parsed.GetValue).Select(option => option.Name);
            var filters = (parsed.GetValue(_filter) ?? []).Select(filter => $"{_filter.Name}={filter}");
            return await _hosts.RunAsync(
                parsed,
                plan,
                [.. _suites.ForAnotherMachine(parsed, options), .. flags, .. filters],
                cancellation
            );
        }

        _terminal.AnnounceSignatures(held is null ? [] : [held]);
        var (folder, run) = _run.Start(parsed);
        using (folder)
        {
            var certificates = new CertificateFolder(parsed.GetRequiredValue(_certs), TimeProvider.System);
            await CertsCommand.EnsureAsync(certificates, plan.CertificateSizes, _terminal, cancellation);
            using var fixtures = new Fixtures(certificates);
            var outcome = ProgressDisplay.Run(
                _terminal,
                progress => new Runner(rigour, folder.Location, progress, cancellation).Run(plan.Cases, fixtures)
            );
            run = run with
            {
                Rigour = rigour.Name,
                Partial = cancellation.IsCancellationRequested,
                Contention = outcome.Contention,
                YardstickMs = outcome.YardstickMs,
                Suites = plan.Suites,
                Measurements = outcome.Measurements,
                Failed = outcome.Failed,
                Skipped = outcome.Skipped,
            };
            if (held is { Load: { } load } && !cancellation.IsCancellationRequested)
                run = HeldKeyRun.Add(run, held.Spec, load, cancellation);
            if (run.Measurements.Count > 0)
                _run.Finish(parsed, _terminal, folder, run);
        }

        cancellation.ThrowIfCancellationRequested();
        if (run.Failed is [var failed, ..])
        {
            throw new MeasurementException(
                $"{Format.Count(run.Failed.Count, "case")} failed. {failed.Id}: {failed.Reason}"
            );
        }
        return run.Measurements.Count > 0
            ? ExitCode.Done
            : throw new MeasurementException($"Nothing was measured. {run.Skipped[0].Id}: {run.Skipped[0].Reason}");
    }

    private void List(IReadOnlyList<Suite> suites, Plan plan, bool json)
    {
        var listed = suites
            .Select(suite => new
            {
                suite.Name,
                suite.Description,
                Options = _suites.OptionsOf(suite),
            })
            .ToList();
        var ids = plan.Cases.Select(c => c.Id).ToList();
        _terminal.Show(
            json,
            new { suites = listed, ids },
            () =>
                new(
                    "Suites",
                    [
                        Table.Of(
                            listed,
                            new("Suite", suite => suite.Name),
                            new("Measures", suite => suite.Description),
                            new("Options", suite => string.Join(' ', suite.Options))
                        ),
                        new Heading($"Cases of {Format.List(plan.Suites.Select(suite => suite.Name))}"),
                        new Code("", string.Join('\n', ids)),
                    ]
                )
        );
    }
}
