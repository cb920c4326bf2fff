using System.CommandLine;
using TokenSigningBench.Audit.Inputs;
using TokenSigningBench.Benchmarks;
using TokenSigningBench.Client;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Crypto.Servers;
using TokenSigningBench.Crypto.Timing;
using TokenSigningBench.Diagnostics;
using TokenSigningBench.Diagnostics.Model;
using TokenSigningBench.Diagnostics.Reading;
using TokenSigningBench.Diagnostics.Reading.DotNet;
using TokenSigningBench.Diagnostics.Reports;
using TokenSigningBench.Output;

namespace TokenSigningBench.Commands;

internal sealed class DiagnoseCommand : CommandWithExamples
{
    public const string Verb = "diagnose";
    public const string Summary = "Find why a login is slow, and whether its keys and hashes are sound.";

    private const string LoginGate = "login:";
    private const string NeedsLogin =
        "--fail-on login:TIME needs a timed login: a URL and --user with a password, or a process, a log or a trace.";

    private readonly Option<double?> _observed = TypedOption.Time(
        "--observed",
        "How long a login takes on your server, to be split into its parts"
    );
    private readonly Option<double> _budget = TypedOption.Time(
        "--budget",
        "The longest that a password check should take",
        "1s"
    );
    private readonly Option<string[]> _failOn = new("--fail-on")
    {
        Description =
            "Exit with 1 if there is a finding this grave, "
            + "if over 5% of logins take longer, or in an outage; repeatable",
        HelpName = "warning|error|login:TIME",
    };
    private readonly Option<string[]> _loginPath = new("--login-path")
    {
        Description = "In a process, a log or a trace, a path to which passwords are posted; repeatable",
        HelpName = "PATH",
    };
    private readonly AnswerOptions _answer;

    private readonly Option<double> _signingLimit = TypedOption.Time(
        "--signing-limit",
        "A live login's signing stands out above this",
        "50ms"
    );
    private readonly Option<double> _passwordLimit = TypedOption.Time(
        "--password-limit",
        "Its password check stands out above this",
        "500ms"
    );
    private readonly Option<double> _elsewhereLimit = TypedOption.Time(
        "--elsewhere-limit",
        "The rest stands out above this",
        "200ms"
    );
    private readonly InputOptions _inputs;
    private readonly LiveOptions _live;
    private readonly Terminal _terminal;
    private readonly ISampler _sampler;

    public DiagnoseCommand(Terminal terminal, ISampler sampler)
        : base(Verb, Summary)
    {
        (_terminal, _sampler) = (terminal, sampler);
        Examples =
        [
            ("tsb diagnose signing.pfx users.csv", "What does a login cost with these?"),
            ("tsb diagnose realm.json --observed 500ms", "How much of my 500 ms is cryptography?"),
            ("tsb diagnose --from-env TOKEN", "A token from the browser"),
            ("tsb diagnose https://login.example.com", "A live server's metadata and keys"),
            (
                "tsb diagnose https://login.example.com --client-id web "
                    + "--redirect-uri https://app.example.com/cb --user test",
                "Log in for real, and name the cause"
            ),
            (
                "tsb diagnose https://login.example.com --client-id web --redirect-uri "
                    + "https://app.example.com/cb --user test --pid 4121",
                "The same on the server: name the query, the call or the method"
            ),
            (
                "tsb diagnose https://shop.example.com/orders --user test --pid 4121",
                "An application with a login form of its own"
            ),
            ("tsb diagnose --pid 4121 --duration 60s", "Watch real users' logins, and send nothing"),
            (
                "tsb diagnose --pid 4121 --when-slower 1s --duration 12h --out morning.html",
                "Wait for the slow login, then explain it"
            ),
            ("tsb diagnose server.log", "A log, a pasted exception, an OTLP or Jaeger export, or a HAR"),
            ("tsb diagnose login.nettrace", "A trace taken elsewhere"),
        ];
        _inputs = new(
            this,
            "Certificates, keys, tokens, password hashes, realm exports, logs, "
                + "traces or a HAR: files, folders, or - for standard input. Or a server's URL",
            Flows.Password,
            Flows.Form,
            Flows.Json
        );
        _answer = new(DiagnosisReport.Title, terminal);
        AddAll([_loginPath, _observed, _budget, _failOn, .. _answer.All]);
        _live = new(this, _inputs, terminal);
        AddAll(_signingLimit, _passwordLimit, _elsewhereLimit);
        Groups =
        [
            (
                "Logging in",
                "--user --user-password-env --user-password-file --totp-secret-env --totp-secret-file "
                    + "--flow --user-field --password-field --cookie-env --cookie-file --allow-origin --ca"
            ),
            (
                "As an OpenID Connect client",
                "--client-id --redirect-uri --client-secret-env --client-secret-file --scope --response-type "
                    + "--response-mode --par --client-key --client-key-id --client-key-algorithm"
            ),
            ("How many logins", "--samples --concurrency --accounts --timeout --yes"),
            (
                "Looking inside a .NET process",
                "--pid --diagnostic-port --duration --when-slower --login-path --keep-trace"
            ),
            ("Keys, hashes and other files", "--from-env --password-env --password-file --server --observed --budget"),
            ("What stands out", "--signing-limit --password-limit --elsewhere-limit --fail-on"),
        ];
        SetAction(RunAsync);
    }

    private async Task<int> RunAsync(ParseResult parsed, CancellationToken cancellation)
    {
        var (observedMs, budgetMs) = (parsed.GetValue(_observed), parsed.GetValue(_budget));
        var gates = (parsed.GetValue(_failOn) ?? []).ToLookup(gate =>
            gate.StartsWith(LoginGate, StringComparison.OrdinalIgnoreCase)
        );
        var failOn = gates[false].Min(gate => (Severity?)ParseSeverity(gate));
        var loginLimitMs = gates[true]
            .Min(gate => (double?)Quantity.Milliseconds(_failOn.Name, gate[LoginGate.Length..]));
        var thresholds = new Thresholds(
            parsed.GetValue(_signingLimit),
            parsed.GetValue(_passwordLimit),
            parsed.GetValue(_elsewhereLimit)
        );
        _live.Inside.Thresholds = thresholds;
        var (server, flow) = (_inputs.Server(parsed), _inputs.Flow(parsed));
        var (address, paths) = _inputs.AddressAndPaths(parsed);
        var isTrace = paths.ToLookup(NettraceFile.Recognises);
        var sources = _inputs.Sources(parsed, isTrace[false]);
        var traces = isTrace[true].Count() + (_live.Inside.NamesProcess(parsed) ? 1 : 0);
        if (
            address is null
            && (
                _live.Client.ClientId(parsed) is not null
                || (_live.Client.NamesClient(parsed) && sources.Count + traces == 0)
            )
        )
        {
            throw new InputException("A live diagnosis takes exactly one URL, starting with https:// or http://.");
        }
        if (traces > 1 || (isTrace[true].Any() && _live.Client.NamesClient(parsed)))
        {
            throw new InputException(
                "A trace file stands alone: give no second one, no process and no login beside it."
            );
        }
        if (sources.Count + traces == 0 && address is null)
        {
            throw new InputException(
                "There is nothing to diagnose. Name a certificate, a token, a file of hashes, "
                    + "a realm export, a URL or a --pid. See 'tsb diagnose --help'."
            );
        }

        var loginPaths = parsed.GetValue(_loginPath) ?? [];
        if (Array.Find(loginPaths, path => path is not ['/', _, ..] || path.Contains('?')) is { } bad)
        {
            throw new InputException(
                $"--login-path '{Format.Shorten(bad.Split('?')[0])}' must be a path alone, such as /members/enter."
            );
        }

        var files = _answer.Claim(parsed);
        _live.Inside.RequireOwnTraceFile(parsed, files.Select(report => report.Location));
        OptimizedBuild.Require(typeof(Diagnoser).Assembly);
        var recordings = new Recordings(new(loginPaths));
        var inputs = await _inputs.ReadAsync(parsed, sources, _terminal, cancellation, recordings);
        var isRecorded = traces > 0 || inputs.Exists(input => input.Recording is not null);
        if (isRecorded)
        {
            parsed.RefuseUnused([_observed], "beside a process, a log or a trace, where the login is measured");
        }
        else if (!inputs.Exists(input => input.HasError))
        {
            parsed.RefuseUnused(
                address is null ? [_loginPath, _signingLimit, _passwordLimit, _elsewhereLimit] : [_loginPath],
                "without a process, a log or a trace"
            );
        }
        if (address is null && Flows.IsPlain(flow))
            throw new InputException($"--flow {flow} logs in to a server, so it needs its URL.");

        var live = await _live.GatherAsync(parsed, address, loginPaths, recordings, cancellation);
        var seen = live.Seen;
        var watched = isTrace[true].FirstOrDefault() is { } file
            ? NettraceFile.Read(file, new(loginPaths, seen?.Discovered ?? []), recordings, cancellation)
            : live.Watched;
        if (loginLimitMs is not null && seen is not { Logins.Count: > 0 } && !isRecorded)
            throw new InputException(NeedsLogin);

        var setup = Setup.Of([.. live.Found, .. inputs]).RequireSomething();
        _terminal.AnnounceSignatures(setup.Keys);
        if (seen?.User is { } user)
            recordings.Users.AddOurs(user);
        var request = new DiagnosisRequest(setup)
        {
            Subjects =
            [
                .. new[]
                {
                    address is null ? null : recordings.Users.Mask(Trust.Show(address)),
                    watched?.Evidence.Sources[0],
                }.OfType<string>(),
                .. sources.Select(source => source.Name),
            ],
            User = parsed.GetValue<string>("--user"),
            Server = server,
            Flow = Flows.IsPlain(flow) ? null : flow,
            BudgetMs = budgetMs,
            ObservedMs = observedMs,
            Seen = seen,
            Watched = watched,
            GateMs = loginLimitMs,
            Thresholds = thresholds,
            Recordings = recordings,
        };

        // What a server showed before Ctrl+C may not come again.
        var isLive = live.Seen is not null || live.Watched is not null;
        var result = Diagnoser.Diagnose(request, _sampler, isLive ? CancellationToken.None : cancellation);

        foreach (var unread in setup.Inputs.Where(input => _answer.WantsJson(parsed) && input.Error is not null))
            _terminal.Warn($"{unread.Name}: {unread.Error}");
        // A refusal is worth a diagnosis only if the server gave a reason other than the password, which may be
        // mistyped.
        if (seen?.Refusal is null || result.Answer?.HasKnownReason == true)
            _answer.Show(parsed, result, DiagnosisReport.Build(result), files);

        if (seen?.Refusal is { } refusal)
            throw refusal;

        cancellation.ThrowIfCancellationRequested();

        // A watch that saw nobody log in has measured nothing, and neither have logins of ours that all failed.
        var sawNothing =
            (watched is not null && result is { Logins.Count: 0, Causes: [] })
            || (seen is { Logins.Count: > 0 } && seen.Logins.All(login => login.Outcome == Outcome.Failed));
        var exit = result.Gate?.Announce(_terminal) ?? (sawNothing ? ExitCode.CouldNotMeasure : ExitCode.Done);
        return result.Findings.Any(finding => finding.Severity >= failOn) ? ExitCode.GateFailed : exit;
    }

    private Severity ParseSeverity(string text) =>
        Enum.Parse<Severity>(
            Names.Choose(_failOn.Name, text, ["warning", "error", $"{LoginGate}TIME"]),
            ignoreCase: true
        );
}
