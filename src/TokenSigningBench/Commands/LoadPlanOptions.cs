using System.CommandLine;
using TokenSigningBench.Audit.Inputs;
using TokenSigningBench.Capacity.Load;
using TokenSigningBench.Client;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Crypto.Servers;
using TokenSigningBench.Output;
using static TokenSigningBench.Commands.SharedOptions;

namespace TokenSigningBench.Commands;

/// <summary>
/// The options of <c>tsb load</c> that say what load to make, and as whom. Reading them sends nothing.
/// </summary>
internal sealed class LoadPlanOptions
{
    private const double LongestMs = 4 * 3_600_000;

    private readonly Option<string> _scenario = Text(
        "--scenario",
        "NAME",
        Format.List(Scenarios.All, "or"),
        Scenarios.Login
    );
    private readonly Option<string> _flow = Text(
        "--flow",
        "form|json",
        "How the application takes a password (default: form)"
    );
    private readonly Option<double> _rate = TypedOption.Of(
        "--rate",
        "RATE",
        "The arrival rate, or where --find-max starts",
        text => Quantity.PerSecond("--rate", text),
        "10/s"
    );
    private readonly Option<double> _duration = TypedOption.Time("--duration", "How long each rate is measured", "20s");
    private readonly Option<double> _warmUp = TypedOption.Time("--warm-up", "How long it runs before that", "5s");
    private readonly Option<bool> _findMax = new("--find-max")
    {
        Description = "Search for the highest rate that holds --p95",
    };
    private readonly Option<double> _p95 = TypedOption.Time(
        "--p95",
        "The target for the 95th percentile of latency",
        "500ms"
    );
    private readonly Option<int> _vus = TypedOption.Count(
        "--vus",
        "k6's virtual users: the most requests under way",
        least: 1,
        most: 10_000,
        byDefault: 100
    );
    private readonly Option<string> _realm = Text(
        "--realm",
        "FILE",
        "A realm file of users and clients, as --make-realm writes"
    );

    public LoadPlanOptions(Command command)
    {
        Array.ForEach<Option>(
            [_scenario, _flow, _rate, _duration, _warmUp, _findMax, _p95, _vus, Users, _realm],
            command.Add
        );
        Client = new(command);
    }

    public Option<string> Users { get; } =
        Text("--users", "FILE|N", "A CSV or realm file of users with passwords; with --make-realm, how many");

    public ClientOptions Client { get; }

    /// <summary>The target, given or by default.</summary>
    public double P95Ms(ParseResult parsed) => parsed.GetValue(_p95);

    public LoadPlan Read(ParseResult parsed, Uri address, Terminal terminal)
    {
        double Bounded(Option<double> option, double least, double most, string range) =>
            parsed.GetValue(option) is var value && value >= least && value <= most
                ? value
                : throw new InputException($"{option.Name} '{parsed.AsTyped(option)}' must be from {range}.");

        double? targetMs = parsed.GetValue(_findMax) || parsed.WasGiven(_p95) ? parsed.GetValue(_p95) : null;
        var scenario = Names.Choose("scenario", parsed.GetRequiredValue(_scenario), Scenarios.All);
        var flow = parsed.GetValue(_flow) is { } name ? Names.Choose("flow", name, [Flows.Form, Flows.Json]) : null;
        var (users, clients) = ReadAccounts(parsed, scenario);
        var login =
            Client.Read(
                parsed,
                address,
                terminal,
                clients.ElementAtOrDefault(0),
                users.ElementAtOrDefault(0),
                new(flow),
                isLoad: true
            )
            ?? throw new InputException(
                "Load needs accounts: --realm FILE, --users FILE, --user, or --client-id with a client secret."
            );
        RequireUsable(login, scenario);

        // The file's accounts take turns, unless an option has put another in place of the first.
        if (
            scenario != Scenarios.ClientCredentials
            && login.User is not null
            && login.User != users.ElementAtOrDefault(0)?.Name
        )
        {
            users = [new(login.User, login.Password, null)];
        }
        if (Client.ClientId(parsed) is not null || clients is not [var first, ..] || !Matches(first, login))
            clients = [new(login.ClientId, login.ClientSecret, login.RedirectUri is null ? [] : [login.RedirectUri])];

        return new(scenario, login, LoadPlan.Sample(users), LoadPlan.Sample(clients))
        {
            PerSecond = Bounded(_rate, 0.1, RateSearch.HighestRate, "0.1/s to 20000/s"),
            DurationMs = Bounded(_duration, 1000, LongestMs, "1s to 4h"),
            WarmUpMs = Bounded(_warmUp, 500, LongestMs, "500ms to 4h"),
            Vus = parsed.GetValue(_vus),
            TargetP95Ms = targetMs,
            FindsMax = parsed.GetValue(_findMax),
        };
    }

    /// <summary>The accounts in the files that can run the scenario.</summary>
    private RealmAccounts ReadAccounts(ParseResult parsed, string scenario)
    {
        var usersPath = parsed.GetValue(Users);
        if (usersPath is not null && usersPath.All(char.IsAsciiDigit) && !File.Exists(usersPath))
        {
            throw new InputException(
                $"--users '{usersPath}' must be a file of users here. "
                    + "It is a count only with --make-realm; --vus limits the requests under way."
            );
        }

        var realm = parsed.GetValue(_realm) is { } realmPath
            ? Invocation.Interruptibly(parsed, token => AccountFile.Read(realmPath, token))
            : null;
        var table = usersPath is null
            ? null
            : Invocation.Interruptibly(parsed, token => AccountFile.Read(usersPath, token));
        var logsIn = scenario != Scenarios.ClientCredentials;
        var clients = ((realm ?? table)?.Clients ?? [])
            .Where(client => Client.ClientId(parsed) is not { } id || client.Id == id)
            .Where(client => client.Secret is not null || !NeedsSecret(scenario))
            .Where(client => logsIn ? client is { Code: true, RedirectUris.Count: > 0 } : client.ServiceAccount);
        return new(logsIn ? (table ?? realm)?.Users ?? [] : [], [.. clients]);
    }

    private static void RequireUsable(LoginSettings login, string scenario)
    {
        const string Passwords =
            "users with plain passwords, which an export lacks: --users CSV, --user, or a realm from --make-realm";
        if (login.Cookie is not null || login.ResponseType != "code" || login.ResponseMode is not (null or "query"))
        {
            throw new InputException(
                "Load runs the whole code flow, so it takes no cookie, and no other response type or mode."
            );
        }
        if (login.PlainAddress is not null && scenario != Scenarios.Login)
            throw new InputException($"The {scenario} scenario needs a client: --client-id ID.");
        if (NeedsSecret(scenario) && login.ClientSecret is null)
            throw new InputException($"The {scenario} scenario needs a client secret: --client-secret-env NAME.");
        if (!NeedsSecret(scenario) && login.User is null)
            throw new InputException($"The {scenario} scenario needs {Passwords}.");
    }

    private static bool NeedsSecret(string scenario) => scenario is Scenarios.ClientCredentials or Scenarios.Introspect;

    private static bool Matches(RealmClient client, LoginSettings login) =>
        client.Secret == login.ClientSecret
        && (login.RedirectUri is null || client.RedirectUris.ElementAtOrDefault(0) == login.RedirectUri);
}
