using System.CommandLine;
using TokenSigningBench.Benchmarks.Reports;
using TokenSigningBench.Benchmarks.Runs;
using TokenSigningBench.Capacity.Load;
using TokenSigningBench.Client;
using TokenSigningBench.Common.Documents;
using TokenSigningBench.Common.Files;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Output;
using static TokenSigningBench.Commands.SharedOptions;

namespace TokenSigningBench.Commands;

internal sealed class LoadCommand : CommandWithExamples
{
    public const string Verb = "load";
    public const string Summary = "Put a server under load with k6, and measure its latency and CPU per request.";

    private readonly Argument<string[]> _url = new("URL")
    {
        Description = "The issuer, or a page that asks for a login",
        Arity = ArgumentArity.ZeroOrMore,
    };
    private readonly ServerCpuOptions _cpu = new();
    private readonly Option<int?> _cores = TypedOption.Count(
        "--cores",
        "The server's cores, for the predicted latency (default: those of --pid, or on loopback this machine's)",
        least: 1,
        most: 20_000
    );
    private readonly Option<string> _prometheus = Text("--prometheus", "URL", "Stream k6's metrics to this Prometheus");
    private readonly Option<string> _export = Text(
        "--export",
        "DIR",
        "Write the scripts and a k6-operator TestRun, and make no load"
    );
    private readonly Option<bool> _yes = new("--yes")
    {
        Description = "Do not ask before loading a server that is not on loopback",
    };
    private readonly Option<string> _makeRealm = Text(
        "--make-realm",
        "FILE",
        "Write a Keycloak realm of test users and clients, as NAME-realm.json or into a folder, and make no load"
    );
    private readonly Option<int> _clients = TypedOption.Count(
        "--clients",
        "With --make-realm, how many clients",
        least: 1,
        most: 20_000,
        byDefault: 10
    );
    private readonly Option<bool> _force = new("--force")
    {
        Description = "Let --make-realm replace its file, and keep that as FILE.old",
    };
    private readonly Option<string> _failOn = Text(
        "--fail-on",
        "p95[:TIME]",
        "Exit with 1 unless --rate holds this p95 (default: --p95) and loses no request"
    );
    private readonly LoadPlanOptions _plan;
    private readonly RunOptions _run;
    private readonly Terminal _terminal;

    public LoadCommand(Terminal terminal)
        : base(Verb, Summary)
    {
        _terminal = terminal;
        Examples =
        [
            ("tsb load --make-realm tsb-realm.json --users 500", "Test accounts, for tsb serve --realm or Keycloak"),
            ("tsb load http://127.0.0.1:5080 --realm tsb-realm.json --rate 20/s", "At one rate"),
            ("tsb load http://127.0.0.1:5080 --realm tsb-realm.json --find-max --p95 500ms", "How much can it take?"),
        ];
        Add(_url);
        _plan = new(this);
        AddAll([_failOn, .. _cpu.All, _cores, _prometheus, _export, _yes, _makeRealm, _clients, _force]);
        _run = new(this);
        SetAction(RunAsync);
    }

    private async Task<int> RunAsync(ParseResult parsed, CancellationToken cancellation)
    {
        var arguments = UsageError.RefuseOptions(this, parsed.GetValue(_url));
        var limitMs = GateLimitMs(parsed);
        RefuseUnusedOptions(parsed, arguments.Length > 0);
        if (parsed.GetValue(_makeRealm) is { } realm)
            return MakeRealm(parsed, realm);

        var address = Trust.ParseHttp("The URL", arguments is [var only] ? only : "");
        var prometheus = parsed.GetValue(_prometheus) is { } url ? Trust.ParseHttp(_prometheus.Name, url) : null;
        if (prometheus?.AbsolutePath == "/")
            prometheus = new(prometheus, "api/v1/write");
        var givenCores = parsed.GetValue(_cores);
        var plan = _plan.Read(parsed, address, _terminal);
        var connect = _plan.Client.Connector(parsed);
        using var http = connect();
        var authority = _plan.Client.AuthorityPem(parsed);
        Task<Provider?> DiscoverAsync() => Provider.ForAsync(http, address, plan.Login, cancellation);
        if (parsed.GetValue(_export) is { } export)
        {
            const string Next =
                "To start it on a cluster that has k6-operator, run the kubectl commands at its top, in that folder.";
            ClusterExport.Write(export, plan, await DiscoverAsync(), prometheus, authority);
            return ShowWritten(parsed, "TestRun", Path.Combine(export, ClusterExport.TestRunFile), new Paragraph(Next));
        }

        if (!parsed.GetValue(_yes))
            Confirm(plan);
        await K6.RequireInstalledAsync(cancellation);
        var (folder, run) = _run.Start(parsed);
        using var claim = folder;
        var provider = await DiscoverAsync();
        var cpu = await _cpu.FindAsync(
            parsed,
            http,
            connect,
            ServerCpu.UsualPages(address, provider?.Server),
            _terminal.Note,
            cancellation
        );
        if (cpu is not null)
        {
            await ServerCpuOptions.RequireEveryNodeAsync(
                cpu,
                provider?.Reply?.Uri ?? address,
                connect,
                _terminal,
                cancellation
            );
        }
        var cores =
            givenCores
            ?? (
                cpu?.Cores() is { } allowed ? (int)Math.Ceiling(allowed)
                : address.IsLoopback ? Environment.ProcessorCount
                : null
            );
        var driver = new LoadDriver(plan with { ServerCores = cores }, _terminal.Note, cancellation);
        try
        {
            await driver.CheckAsync(http, provider);
            await driver.RunAsync(new(provider, cpu, prometheus, authority));
        }
        finally
        {
            // The steps that finished are kept, whatever ended the search.
            run = run with
            {
                Partial = cancellation.IsCancellationRequested,
                Measurements = driver.Measurements,
                Failed = driver.Failed,
                Suites = [new(SuiteNames.Load, [.. driver.Measurements.Select(m => m.Id)])],
            };
            if (run.Measurements.Count > 0)
                _run.Finish(parsed, _terminal, folder, run, LoadAnswer.Build(run, ShellWord.Quote(folder.Location)));
        }

        // A search breaks the target on purpose, so the gate judges its first step, which is at --rate.
        return limitMs is { } limit && driver.Measurements[0].Load is { } step
            ? LatencyGate.Judge(step, limit).Announce(_terminal)
            : ExitCode.Done;
    }

    private double? GateLimitMs(ParseResult parsed)
    {
        if (parsed.GetValue(_failOn) is not { } gate)
            return null;

        return gate.Split(':', 2) switch
        {
            ["p95"] => _plan.P95Ms(parsed),
            ["p95", var time] => Quantity.Milliseconds(_failOn.Name, time),
            _ => throw new InputException($"--fail-on '{gate}' must be p95, or like p95:500ms."),
        };
    }

    private void RefuseUnusedOptions(ParseResult parsed, bool hasUrl)
    {
        if (parsed.WasGiven(_makeRealm))
        {
            parsed.RefuseUnused(
                Options.Except([_makeRealm, _plan.Users, _clients, _force, .. this.Named("--json")]),
                "with --make-realm"
            );
            if (hasUrl)
                throw new InputException("The URL has no effect with --make-realm. Leave it out.");
            return;
        }

        parsed.RefuseUnused([_clients, _force], "without --make-realm");
        Option[] forRunning =
        [
            .. _cpu.All,
            _failOn,
            _cores,
            _yes,
            .. this.Named("--find-max", "--p95", "--label", "--out"),
        ];
        if (parsed.WasGiven(_export))
            parsed.RefuseUnused(forRunning, "with --export");
    }

    private int MakeRealm(ParseResult parsed, string given)
    {
        var isFolder = Directory.Exists(given) || Path.EndsInDirectorySeparator(given);
        var path = isFolder ? Path.Combine(given, AccountFile.DefaultRealmFile) : given;
        var users = parsed.GetValue(_plan.Users) is { } text ? Quantity.Count(_plan.Users.Name, text, 1, 200_000) : 100;
        var clients = parsed.GetValue(_clients);
        if (isFolder)
            FolderLock.EnsureWritable(given);
        if (AccountFile.MakeRealm(path, users, clients, parsed.GetValue(_force)) is { } backup)
            _terminal.Note($"The old {path} is kept as {backup}.");

        var import = AccountFile.RealmNamedBy(path) is { } realm
            ? $"Import it in Keycloak, as the realm {realm}"
            : $"Rename it {AccountFile.DefaultRealmFile} for Keycloak's import";
        var file = ShellWord.Quote(path);
        return ShowWritten(
            parsed,
            "Realm",
            path,
            new Paragraph(
                $"It holds plain passwords. {import}, or serve it here. Then load that server from another terminal:"
            ),
            new Code("sh", $"tsb serve --realm {file}\ntsb load http://127.0.0.1:5080 --realm {file}")
        );
    }

    private int ShowWritten(ParseResult parsed, string what, string path, params Block[] more)
    {
        _terminal.Show(_run.WantsJson(parsed), new { path }, () => new($"{what}: {path}", more));
        return ExitCode.Done;
    }

    private void Confirm(LoadPlan plan)
    {
        var steady = $"{Format.Trimmed(plan.PerSecond)} {plan.Scenario} requests a second";
        var load = plan.FindsMax ? "rising load, until it slows down," : steady;
        _terminal.ConfirmLoad(plan.Login.Trust, load);
    }
}
