using System.CommandLine;
using TokenSigningBench.Core;
using TokenSigningBench.Core.Inputs;
using TokenSigningBench.Core.Live;
using TokenSigningBench.Core.Load;
using TokenSigningBench.Core.Reports;
using TokenSigningBench.Core.Runs;
using TokenSigningBench.Core.Servers;
using TokenSigningBench.Core.Text;
using TokenSigningBench.Output;

namespace TokenSigningBench.Commands;

internal sealed class LoadCommand : CommandWithExamples
{
    public const string Verb = "load";
    public const string Summary = "Put a server under load with k6, and measure its latency and CPU per request.";

    private const double LongestMs = 4 * 3_600_000;

    private readonly Argument<string[]> _url = new("URL") { Description = "The issuer", Arity = ArgumentArity.ZeroOrMore };
    private readonly Option<string> _scenario = SharedOptions.Text("--scenario", "NAME", Format.List(Scenarios.All, "or"), Scenarios.Login);
    private readonly Option<string> _rate = SharedOptions.Text("--rate", "RATE", "The arrival rate, or where --find-max starts", "10/s");
    private readonly Option<string> _duration = SharedOptions.Text("--duration", "TIME", "How long each rate is measured", "20s");
    private readonly Option<string> _warmUp = SharedOptions.Text("--warm-up", "TIME", "How long it runs before that", "5s");
    private readonly Option<bool> _findMax = new("--find-max") { Description = "Search for the highest rate that holds --p95" };
    private readonly Option<string> _p95 = SharedOptions.Text("--p95", "TIME", "The target of --find-max", "500ms");
    private readonly Option<string> _vus = SharedOptions.Text("--vus", "N", "k6's virtual users: the most requests under way", "100");
    private readonly Option<string> _users = SharedOptions.Text(
        "--users",
        "FILE|N",
        "A CSV or realm file of users with passwords; with --make-realm, how many"
    );
    private readonly Option<string> _realm = SharedOptions.Text(
        "--realm",
        "FILE",
        "A realm file of users and clients, as --make-realm writes"
    );
    private readonly Option<string[]> _metrics = new("--metrics")
    {
        Description = "A node's Prometheus page; repeatable (default: the server's /metrics)",
        HelpName = "URL",
    };
    private readonly Option<string[]> _pid = new("--pid")
    {
        Description = "A node's process id on this machine; repeatable",
        HelpName = "ID",
    };
    private readonly Option<string> _cores = SharedOptions.Text(
        "--cores",
        "N",
        "The server's cores, for the predicted latency (default on loopback: this machine's)"
    );
    private readonly Option<string> _prometheus = SharedOptions.Text("--prometheus", "URL", "Stream k6's metrics to this Prometheus");
    private readonly Option<string> _export = SharedOptions.Text(
        "--export",
        "DIR",
        "Write the scripts and a k6-operator TestRun, and make no load"
    );
    private readonly Option<bool> _yes = new("--yes") { Description = "Do not ask before loading a server that is not on loopback" };
    private readonly Option<string> _makeRealm = SharedOptions.Text(
        "--make-realm",
        "FILE",
        "Write a Keycloak realm of test users and clients, and make no load"
    );
    private readonly Option<string> _clients = SharedOptions.Text("--clients", "N", "With --make-realm, how many clients", "10");
    private readonly Option<bool> _force = new("--force") { Description = "Let --make-realm overwrite its file" };
    private readonly ClientOptions _client;
    private readonly RunOptions _run;
    private readonly Terminal _terminal;

    public LoadCommand(Terminal terminal)
        : base(Verb, Summary)
    {
        _terminal = terminal;
        Examples =
        [
            ("tsb load --make-realm realm.json --users 500", "Test accounts, for tsb serve --realm or Keycloak"),
            ("tsb load http://127.0.0.1:5080 --realm realm.json --rate 20/s", "At one rate"),
            ("tsb load http://127.0.0.1:5080 --realm realm.json --find-max --p95 500ms", "How much can it take?"),
        ];
        Add(_url);
        AddAll(_scenario, _rate, _duration, _warmUp, _findMax, _p95, _vus, _users, _realm);
        _client = new(this);
        AddAll(_metrics, _pid, _cores, _prometheus, _export, _yes, _makeRealm, _clients, _force);
        _run = new(this);
        SetAction(RunAsync);
    }

    private async Task<int> RunAsync(ParseResult parsed, CancellationToken cancellation)
    {
        var arguments = UsageError.RefuseOptions(this, parsed.GetValue(_url));
        if (parsed.GetValue(_makeRealm) is { } realm)
        {
            AccountFile.MakeRealm(
                realm,
                parsed.Count(_users, 1, 200_000) ?? 100,
                parsed.Count(_clients, 1, 20_000)!.Value,
                parsed.GetValue(_force)
            );
            return ShowWritten(
                parsed,
                "Realm",
                realm,
                new Paragraph(
                    "It holds plain passwords. Import it in Keycloak or give it to tsb serve --realm, then to tsb load URL --realm."
                )
            );
        }

        var address = Trust.ParseHttp("The URL", arguments is [var only] ? only : "");
        var prometheus =
            parsed.GetValue(_prometheus) is { } url && Trust.ParseHttp(_prometheus.Name, url) is var uri
                ? (uri.AbsolutePath == "/" ? new Uri(uri, "api/v1/write") : uri)
                : null;
        double? target = parsed.GetValue(_findMax) ? parsed.Read(_p95, Quantity.Milliseconds) : null;
        var cores = parsed.Count(_cores, 1, 20_000) ?? (address.IsLoopback ? Environment.ProcessorCount : null);
        var plan = ReadPlan(parsed, address, cancellation);
        using var http = _client.Connector(parsed)();
        if (parsed.GetValue(_export) is { } export)
        {
            ClusterExport.Write(export, plan with { Provider = await Provider.DiscoverAsync(http, address, cancellation) }, prometheus);
            return ShowWritten(parsed, "TestRun", Path.Combine(export, ClusterExport.TestRunFile));
        }

        Confirm(parsed, plan, target is not null);
        K6.RequireInstalled();
        var (folder, run) = _run.Start(parsed);
        using (folder)
        {
            plan = plan with { Provider = await Provider.DiscoverAsync(http, address, cancellation) };
            var cpu = await ServerCpu.FindAsync(
                http,
                _client.Connector(parsed),
                address,
                [.. (parsed.GetValue(_metrics) ?? []).Distinct().Select(page => Trust.ParseHttp(_metrics.Name, page))],
                [.. (parsed.GetValue(_pid) ?? []).Select(id => Quantity.Count(_pid.Name, id, 1, int.MaxValue)).Distinct()],
                cancellation
            );
            var driver = new LoadDriver(http, new(cpu, prometheus, _client.AuthorityPath(parsed)), _terminal.Note, cancellation);
            try
            {
                await driver.RunAsync(await driver.CheckAsync(plan), target);
            }
            finally
            {
                // The steps that finished are kept, whatever ended the search.
                run = run with
                {
                    Partial = cancellation.IsCancellationRequested,
                    Measurements = [.. driver.Measurements.Select(m => m with { Load = m.Load! with { ServerCores = cores } })],
                    Failed = driver.Failed,
                    Suites = [new(SuiteNames.Load, [.. driver.Measurements.Select(m => m.Id)])],
                };
                if (run.Measurements.Count > 0)
                    _run.Finish(parsed, _terminal, folder, run);
            }
        }

        return ExitCode.Done;
    }

    private int ShowWritten(ParseResult parsed, string what, string path, params Block[] more)
    {
        _terminal.Show(_run.WantsJson(parsed), new { path }, () => new($"{what}: {path}", more));
        return ExitCode.Done;
    }

    // The provider is filled in later: nothing is sent before the options are known to be sound and the load is confirmed.
    private LoadPlan ReadPlan(ParseResult parsed, Uri address, CancellationToken cancellation)
    {
        var scenario = Names.Choose("scenario", parsed.GetRequiredValue(_scenario), Scenarios.All);
        double Bounded(Option<string> option, Func<string, string, double> quantity, double least, double most, string range) =>
            parsed.Read(option, quantity) is { } value && value >= least && value <= most
                ? value
                : throw new InputException($"{option.Name} '{parsed.GetValue(option)}' must be from {range}.");

        RealmAccounts? Read(Option<string> option) => parsed.GetValue(option) is { } path ? AccountFile.Read(path, cancellation) : null;
        if (parsed.GetValue(_users) is { } users && users.All(char.IsAsciiDigit) && !File.Exists(users))
        {
            throw new InputException(
                $"--users '{users}' must be a file of users here. "
                    + "It is a count only with --make-realm; --vus limits the requests under way."
            );
        }

        var (realm, table) = (Read(_realm), Read(_users));
        var file = new RealmAccounts((table ?? realm)?.Users ?? [], (realm ?? table)?.Clients ?? []);
        var needsSecret = scenario is Scenarios.ClientCredentials or Scenarios.Introspect;
        var clients = file
            .Clients.Where(client =>
                (!needsSecret || client.Secret is not null)
                && (_client.ClientId(parsed) ?? client.Id) == client.Id
                && (scenario == Scenarios.ClientCredentials ? client.ServiceAccount : client is { Code: true, RedirectUris.Count: > 0 })
            )
            .ToList();
        var user = scenario != Scenarios.ClientCredentials && file.Users is [var first, ..] ? first : null;
        var login =
            _client.Read(parsed, address, _terminal, (clients.FirstOrDefault(), user))
            ?? throw new InputException("Load needs accounts: --realm FILE, or --client-id with --users FILE, --user or a client secret.");
        if (login.Cookie is not null || login.ResponseType != "code" || login.ResponseMode is not (null or "query"))
            throw new InputException("Load runs the whole code flow, so it takes no cookie, and no other response type or mode.");
        if (needsSecret ? login.ClientSecret is null : login.User is null)
        {
            throw new InputException(
                $"The {scenario} scenario needs {(needsSecret ? "a client secret: --client-secret-env NAME" : "users with plain passwords, which an export lacks: --users CSV, --user, or a realm from --make-realm")}."
            );
        }

        return new(
            scenario,
            null!,
            login,
            Bounded(_rate, Quantity.PerSecond, 0.1, RateSearch.HighestRate, "0.1/s to 20000/s"),
            Bounded(_duration, Quantity.Milliseconds, 1000, LongestMs, "1s to 4h"),
            Bounded(_warmUp, Quantity.Milliseconds, 500, LongestMs, "500ms to 4h"),
            parsed.Count(_vus, 1, 10_000)!.Value
        )
        {
            Users =
                scenario == Scenarios.ClientCredentials || login.User is null ? []
                : login.User == user?.Name ? LoadPlan.Sample(file.Users)
                : [new(login.User, login.Password, null)],
            Clients =
                _client.ClientId(parsed) is null
                && clients is [var lead, ..]
                && lead.Secret == login.ClientSecret
                && (login.RedirectUri is null || lead.RedirectUris[0] == login.RedirectUri)
                    ? LoadPlan.Sample(clients)
                    : [new(login.ClientId, login.ClientSecret, login.RedirectUri is null ? [] : [login.RedirectUri])],
        };
    }

    private void Confirm(ParseResult parsed, LoadPlan plan, bool searches)
    {
        if (
            plan.Login.Trust.PrivateOrigins.Where(origin => !new Uri(origin).IsLoopback).ToList() is not [_, ..] remote
            || parsed.GetValue(_yes)
        )
        {
            return;
        }

        var what =
            $"{(searches ? "rising load, until it slows down," : $"{Format.Trimmed(plan.PerSecond)} {plan.Scenario} requests a second")} to {Format.List(remote)}";
        if (_terminal.Confirm?.Invoke($"This sends {what}, and can take it down. Is it yours to load?") != true)
            throw new InputException($"Nothing was sent. Sending {what} can take it down, so it needs confirmation or --yes.");
    }
}
