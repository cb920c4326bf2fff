using System.CommandLine;
using TokenSigningBench.Core;
using TokenSigningBench.Core.Costs;
using TokenSigningBench.Core.Inputs;
using TokenSigningBench.Core.Passwords;
using TokenSigningBench.Core.Reports;
using TokenSigningBench.Core.Runs;
using TokenSigningBench.Core.Servers;
using TokenSigningBench.Core.Sizing;
using TokenSigningBench.Core.Text;
using TokenSigningBench.Output;

namespace TokenSigningBench.Commands;

internal sealed class SizeCommand : CommandWithExamples
{
    public const string Verb = "size";
    public const string Summary = "Work out how many cores a peak needs.";

    private readonly (string Kind, Option<string> Rate, Option<string> Cpu)[] _kinds =
    [
        Kind(Scenarios.Login, "--logins", "--login-cpu"),
        Kind(Scenarios.Refresh, "--refreshes", "--refresh-cpu"),
        Kind(Scenarios.ClientCredentials, "--client-credentials", "--client-credentials-cpu"),
        Kind(Scenarios.Introspect, "--introspections", "--introspection-cpu"),
        Kind(Scenarios.UserInfo, "--userinfo", "--userinfo-cpu"),
    ];

    private readonly Option<string> _users = SharedOptions.Text(
        "--users",
        "N",
        "In place of --logins: this many users log in within --window"
    );
    private readonly Option<string> _window = SharedOptions.Text("--window", "TIME", "The length of the peak, such as 15m");
    private readonly Option<string> _p95 = SharedOptions.Text("--p95", "TIME", "The target for a login's 95th percentile", "500ms");
    private readonly Option<string> _headroom = SharedOptions.Text("--headroom", "SHARE", "Raise every rate by this much", "0%");
    private readonly Option<string> _nodes = SharedOptions.Text("--nodes", "N", "The nodes. Above 1, the loss of one is allowed for", "1");
    private readonly CostOptions _costs = new();
    private readonly Option<string[]> _from = new("--from")
    {
        Description = "Take costs from this saved bench or load run; repeatable",
        HelpName = "RUN",
    };
    private readonly Option<string> _signerLatency = SharedOptions.Text("--signer-latency", "TIME", "A remote signer's round trip");
    private readonly Option<string> _signerQuota = SharedOptions.Text(
        "--signer-quota",
        "RATE",
        "A remote signer's most signatures, such as 500/s"
    );
    private readonly Option<bool> _json = SharedOptions.Json();
    private readonly InputOptions _inputs;
    private readonly Terminal _terminal;

    public SizeCommand(Terminal terminal)
        : base(Verb, Summary)
    {
        _terminal = terminal;
        Examples =
        [
            ("tsb size --logins 200/s", "With the usual key and hash"),
            ("tsb size realm.json --users 5000 --window 15m --nodes 3 --headroom 50%", "With your own"),
            ("tsb size --logins 200/s --from results/my-load-run", "With what tsb load measured"),
        ];
        AddAll([.. _kinds.Select(kind => kind.Rate), _users, _window, _p95, _headroom, _nodes]);
        _inputs = new(this, "Anything that diagnose reads from files");
        AddAll([.. _costs.All, _from, .. _kinds.Select(kind => kind.Cpu), _signerLatency, _signerQuota, _json]);
        SetAction(RunAsync);
    }

    private static (string, Option<string>, Option<string>) Kind(string kind, string rate, string cpu) =>
        (
            kind,
            SharedOptions.Text(rate, "RATE", $"The peak rate of {kind} requests, such as 200/s"),
            SharedOptions.Text(cpu, "TIME", $"The whole CPU time of one {kind} request")
        );

    private async Task<int> RunAsync(ParseResult parsed, CancellationToken cancellation)
    {
        var rates = ReadRates(parsed);
        var goal = new Goal(
            parsed.Read(_p95, Quantity.Milliseconds)!.Value,
            parsed.Read(_headroom, Quantity.Share)!.Value,
            parsed.Count(_nodes, 1, 1000)!.Value,
            parsed.Read(_signerLatency, Quantity.Milliseconds),
            parsed.Read(_signerQuota, Quantity.PerSecond)
        );
        var setup = Setup
            .Of(await _inputs.ReadAsync(parsed, _inputs.Sources(parsed, _inputs.Arguments(parsed)), _terminal, cancellation))
            .RequireSomething();
        foreach (var unread in setup.Inputs.Where(input => input.Error is not null))
            _terminal.Warn($"{unread.Name}: {unread.Error}");

        var login = LoginModel.Infer(setup, _inputs.Server(parsed), _inputs.Flow(parsed));
        var sources = new CostSources([.. (parsed.GetValue(_from) ?? []).Select(RunReader.Read)], login.Server);
        List<string> assumptions =
        [
            "Cores are vCPUs, each as fast as the one that the costs were measured on. Where two vCPUs share a physical core, "
                + "a busy pair does less than twice the work of one: tsb bench threads shows how much.",
            "Arrivals are Poisson, and each kind of request has a constant cost (M/D/c). "
                + "The database's own cores and waits, TLS and the network are not counted.",
            "Near full load, a small error in a cost is a large one in the p95. "
                + "docs/sizing.md shows how far off the predictions were in our lab.",
        ];

        // Nothing is timed if every cost was given.
        var timed = new Lazy<TimedCosts>(() => _costs.Measure(parsed, setup, login, sources, goal, assumptions, cancellation));
        List<Demand> demands =
        [
            .. rates.Select(rate =>
                (
                    parsed.Read(rate.Cpu, Quantity.Milliseconds) is { } ms
                        ? new CostPart(CostPart.Whole, ms, "supplied")
                        : sources.Whole(rate.Kind)
                )
                    is { } given
                    ? new(rate.Kind, rate.PerSecond, CostModel.Operations(login, rate.Kind).Sum(step => step.Signatures), [given])
                    : timed.Value.Model.Demand(rate.Kind, rate.PerSecond)
            ),
        ];
        var hash = timed.IsValueCreated
            ? timed.Value.Hash
            : _costs.Hash(parsed) ?? setup.Hashes.OrderByDescending(pair => pair.Value).Select(pair => pair.Key).FirstOrDefault();
        var whole = demands.Where(demand => demand.Parts is [{ Name: CostPart.Whole }]).Select(demand => demand.Kind).ToList();
        if (whole.Count > 0 && (setup.Inputs.Count > 0 || _costs.All.Any(option => parsed.GetResult(option) is { Implicit: false })))
        {
            assumptions.Add(
                $"The whole cost of {Format.List(whole)} was given or measured under load, "
                    + "so the inputs, key, hash and overhead do not change it."
            );
            _terminal.Warn(assumptions[^1]);
        }

        foreach (
            var caution in rates
                .Where(rate => parsed.GetValue(rate.Cpu) is null)
                .Select(rate => sources.Caution(rate.Kind))
                .OfType<string>()
        )
        {
            assumptions.Add(caution);
            _terminal.Warn(caution);
        }

        goal = goal with
        {
            HashMemoryBytes = hash is not null && rates[0].Kind == Scenarios.Login ? PasswordSchemes.Get(hash.Scheme).MemoryBytes(hash) : 0,
        };

        var size = CoreCount.For(demands, goal);
        List<Saving> savings =
        [
            .. from change in timed.IsValueCreated ? timed.Value.Changes : []
            let after = CoreCount.For([.. demands.Select(demand => demand.Scale(change.Part, change.Factor))], goal)
            where change.Factor < 1 - Ratio.SmallestDifference && after.BusyCores < size.BusyCores
            select new Saving(change.Name, after.Cores, after.BusyCores),
        ];
        var result = new
        {
            size.Cores,
            CoreKind = "vCPU",
            goal.Nodes,
            size.CoresPerNode,
            size.BusyCores,
            size.Utilisation,
            size.P95Ms,
            size.SharedP95Ms,
            size.SharedCores,
            size.RunawayPerSecond,
            size.HashMemoryBytes,
            size.Obstacle,
            Requests = demands,
            savings,
            assumptions,
        };
        _terminal.Show(parsed.GetValue(_json), result, () => SizeReport.Build(size, demands, goal, savings, assumptions));
        return ExitCode.Done;
    }

    private List<(string Kind, double PerSecond, Option<string> Cpu)> ReadRates(ParseResult parsed)
    {
        var (users, windowMs) = (parsed.Count(_users, 1, int.MaxValue), parsed.Read(_window, Quantity.Milliseconds));
        if (users is null != windowMs is null || (users is not null && parsed.GetValue(_kinds[0].Rate) is not null))
            throw new InputException("Give the logins either as --logins 200/s, or as --users 5000 with --window 15m.");

        var rates = _kinds.Select(kind =>
            (
                kind.Kind,
                Rate: parsed.Read(kind.Rate, Quantity.PerSecond) ?? (kind.Kind == Scenarios.Login ? 1000.0 * users / windowMs : null),
                kind.Cpu
            )
        );
        return rates.Where(kind => kind.Rate is not null).Select(kind => (kind.Kind, kind.Rate!.Value, kind.Cpu)).ToList() is [_, ..] given
            ? given
            : throw new InputException("There is no peak to size. Give --logins 200/s, or --users 5000 --window 15m.");
    }
}
