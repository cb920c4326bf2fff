using System.CommandLine;
using TokenSigningBench.Audit.Inputs;
using TokenSigningBench.Benchmarks;
using TokenSigningBench.Benchmarks.Runs;
using TokenSigningBench.Capacity.Sizing;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Crypto.Servers;
using TokenSigningBench.Crypto.Timing;
using TokenSigningBench.Output;

namespace TokenSigningBench.Commands;

internal sealed class SizeCommand : CommandWithExamples
{
    public const string Verb = "size";
    public const string Summary = "Work out how many cores a peak needs.";

    private readonly (string Kind, Option<double?> Rate, Option<double?> Cpu)[] _kinds =
    [
        Kind(Scenarios.Login, "--logins", "--login-cpu"),
        Kind(Scenarios.Refresh, "--refreshes", "--refresh-cpu"),
        Kind(Scenarios.ClientCredentials, "--client-credentials", "--client-credentials-cpu"),
        Kind(Scenarios.Introspect, "--introspections", "--introspection-cpu"),
        Kind(Scenarios.UserInfo, "--userinfo", "--userinfo-cpu"),
    ];

    private readonly Option<int?> _users = TypedOption.Count(
        "--users",
        "In place of --logins: this many users log in within --window",
        least: 1,
        most: int.MaxValue
    );
    private readonly Option<double?> _window = TypedOption.Time("--window", "The length of the peak, such as 15m");
    private readonly Option<double> _p95 = TypedOption.Time(
        "--p95",
        "The target for a login's 95th percentile",
        "500ms"
    );
    private readonly Option<double> _headroom = TypedOption.Share("--headroom", "Raise every rate by this much", "0%");
    private readonly Option<double> _utilisation = TypedOption.Of(
        "--utilisation",
        "SHARE",
        "The most that the recommended cores may be busy",
        text => Utilisation("--utilisation", text),
        "70%"
    );
    private readonly Option<int> _nodes = TypedOption.Count(
        "--nodes",
        "The nodes. Above 1, the loss of one is allowed for",
        least: 1,
        most: 1000,
        byDefault: 1
    );
    private readonly CostOptions _costs = new();
    private readonly Option<string[]> _from = new("--from")
    {
        Description = "Take costs from this saved bench or load run; repeatable",
        HelpName = "RUN",
    };
    private readonly Option<double?> _signerLatency = TypedOption.Time(
        "--signer-latency",
        "A remote signer's round trip"
    );
    private readonly Option<double?> _signerQuota = TypedOption.Rate(
        "--signer-quota",
        "A remote signer's most signatures, such as 500/s"
    );
    private readonly AnswerOptions _answer;
    private readonly InputOptions _inputs;
    private readonly SaturationOptions _server;
    private readonly Terminal _terminal;
    private readonly ISampler _sampler;

    public SizeCommand(Terminal terminal, ISampler sampler)
        : base(Verb, Summary)
    {
        (_terminal, _sampler, _answer) = (terminal, sampler, new("Sizing", terminal));
        Examples =
        [
            (
                "tsb size https://shop.example.com/orders --user test --pid 4121 --logins 200/s --p95 800ms",
                "Measure the real server"
            ),
            ("tsb size --logins 200/s", "An estimate, with the usual key and hash"),
            ("tsb size realm.json --users 5000 --window 15m --nodes 3 --headroom 50%", "With your own"),
            ("tsb size --logins 200/s --from results/my-load-run", "With what tsb load measured"),
        ];
        AddAll([.. _kinds.Select(kind => kind.Rate), _users, _window, _p95, _headroom, _utilisation, _nodes]);
        _inputs = new(
            this,
            "The server's URL, or for an estimate its keys, hashes or realm export",
            Flows.Password,
            Flows.Form,
            Flows.Json
        );
        AddAll([
            .. _costs.All,
            _from,
            .. _kinds.Select(kind => kind.Cpu),
            _signerLatency,
            _signerQuota,
            .. _answer.All,
        ]);
        _server = new(this, _inputs, terminal);
        Groups =
        [
            ("The peak", "--logins --users --window --refreshes --client-credentials --introspections --userinfo"),
            ("The goal", "--p95 --headroom --utilisation --nodes"),
            ("Measuring a server at its URL", $"--flow {string.Join(' ', _server.All.Select(option => option.Name))}"),
            (
                "Estimating without one",
                "--server --from-env --password-env --password-file "
                    + $"{string.Join(' ', _costs.All.Select(option => option.Name))}"
            ),
            (
                "Costs that you know",
                $"--from {string.Join(' ', _kinds.Select(kind => kind.Cpu.Name))} --signer-latency --signer-quota"
            ),
        ];
        SetAction(RunAsync);
    }

    private static (string, Option<double?>, Option<double?>) Kind(string kind, string rate, string cpu) =>
        (
            kind,
            TypedOption.Rate(rate, $"The peak rate of {kind} requests, such as 200/s"),
            TypedOption.Time(cpu, $"The whole CPU time of one {kind} request")
        );

    private async Task<int> RunAsync(ParseResult parsed, CancellationToken cancellation)
    {
        var peaks = ReadPeaks(parsed);
        var goal = new Goal(
            parsed.GetValue(_p95),
            parsed.GetValue(_headroom),
            parsed.GetValue(_nodes),
            parsed.GetValue(_signerLatency),
            parsed.GetValue(_signerQuota)
        )
        {
            Utilisation = parsed.GetValue(_utilisation),
        };
        var (address, paths) = _inputs.AddressAndPaths(parsed);
        var flow = _inputs.Flow(parsed);
        parsed.RefuseUnused(
            address is null ? _server.All : [_signerLatency],
            address is null ? "without a URL" : "beside a URL, where the wait is measured"
        );
        if (peaks.Count(peak => peak.CpuMs is null) <= (address is null ? 0 : 1))
            parsed.RefuseUnused([.. _costs.All, _from], "where every cost is given, or measured at a URL");
        if (address is null && Flows.IsPlain(flow))
            throw new InputException($"--flow {flow} logs in to a server, so it needs its URL.");

        var files = _answer.Claim(parsed);
        var inputs = await _inputs.ReadAsync(parsed, _inputs.Sources(parsed, paths), _terminal, cancellation);
        if (inputs.Find(input => input.Recording is not null) is { } recording)
        {
            throw new InputException(
                $"{recording.Name} is a log or a trace, which shows no CPU time to size from. "
                    + "Give it to tsb diagnose, and give size the server's URL, --user and --pid."
            );
        }

        var setup = Setup.Of(inputs).RequireSomething();
        foreach (var unread in setup.Inputs.Where(input => input.Error is not null))
            _terminal.Warn($"{unread.Name}: {unread.Error}");

        _terminal.AnnounceSignatures(setup.Keys);
        List<Run> runs = Invocation.Interruptibly(
            parsed,
            _ => (parsed.GetValue(_from) ?? []).Select(RunReader.Read).ToList()
        );
        var request = new SizingRequest(
            peaks,
            goal,
            setup,
            _costs.Read(parsed),
            runs,
            _inputs.Server(parsed),
            Flows.IsPlain(flow) ? null : flow
        );
        if (peaks.Any(peak => peak.CpuMs is null))
            OptimizedBuild.Require(typeof(Sizer).Assembly);
        if (address is not null)
            request = await _server.MeasureAsync(parsed, address, request, cancellation);

        var result = Sizer.Size(request, _sampler, cancellation);
        foreach (var warning in result.Warnings)
            _terminal.Warn(warning);
        _answer.Show(parsed, result, SizeReport.Build(result), files);
        return ExitCode.Done;
    }

    private static double Utilisation(string option, string text)
    {
        var share = Quantity.Share(option, text);
        return share is >= 0.05 and <= 1
            ? share
            : throw new InputException($"{option} '{text}' must be from 5% to 100%.");
    }

    private List<Peak> ReadPeaks(ParseResult parsed)
    {
        var (users, windowMs) = (parsed.GetValue(_users), parsed.GetValue(_window));
        if (users is null != windowMs is null || (users is not null && parsed.GetValue(_kinds[0].Rate) is not null))
            throw new InputException("Give the logins either as --logins 200/s, or as --users 5000 with --window 15m.");

        List<Peak> peaks = [];
        foreach (var (kind, rate, cpu) in _kinds)
        {
            var fromUsers = kind == Scenarios.Login ? 1000.0 * users / windowMs : null;
            if ((parsed.GetValue(rate) ?? fromUsers) is { } perSecond)
                peaks.Add(new(kind, perSecond, parsed.GetValue(cpu)));
            else
                parsed.RefuseUnused([cpu], $"without {rate.Name}");
        }

        return peaks.Count > 0
            ? peaks
            : throw new InputException("There is no peak to size. Give --logins 200/s, or --users 5000 --window 15m.");
    }
}
