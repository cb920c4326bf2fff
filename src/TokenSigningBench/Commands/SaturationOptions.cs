using System.CommandLine;
using TokenSigningBench.Capacity.Load;
using TokenSigningBench.Capacity.Sizing;
using TokenSigningBench.Client;
using TokenSigningBench.Output;

namespace TokenSigningBench.Commands;

/// <summary>The options with which <c>size</c> logs in to a real server and saturates it.</summary>
internal sealed class SaturationOptions
{
    private readonly Option<bool> _yes = new("--yes") { Description = "Do not ask before saturating the server" };
    private readonly ServerCpuOptions _cpu = new();
    private readonly ClientOptions _client;
    private readonly ProtocolOptions _protocol;
    private readonly Terminal _terminal;

    public SaturationOptions(Command command, InputOptions inputs, Terminal terminal)
    {
        Option[] before = [.. command.Options];
        (_client, _protocol, _terminal) = (new(command), new(command, inputs), terminal);
        Array.ForEach<Option>([_client.Accounts, .. _cpu.All, _yes], command.Add);
        All = [.. command.Options.Except(before)];
    }

    public IReadOnlyList<Option> All { get; }

    /// <summary>Adds to the request what was measured, and the command that would diagnose the same login.</summary>
    public async Task<SizingRequest> MeasureAsync(
        ParseResult parsed,
        Uri address,
        SizingRequest request,
        CancellationToken cancellation
    )
    {
        var protocol = await _protocol.ReadAsync(parsed, _terminal, cancellation);
        using var key = protocol.Key;
        var login =
            _client.Read(parsed, address, _terminal, protocol: protocol, isLoad: true)
            ?? throw new InputException(
                "Sizing from a URL logs in, so it needs --user and a password, or a client and its secret."
            );
        if (request.Peaks.FirstOrDefault(each => each.Scenario == login.Scenario) is not { CpuMs: null } peak)
        {
            throw new InputException(
                login.HasLogin
                    ? "A URL is measured for its logins. Give --logins 200/s, and leave out --login-cpu."
                    : "With no --user, a URL is measured for the client's own tokens. "
                        + "Give --client-credentials 200/s and no cost for them, or add --user."
            );
        }
        if (!parsed.GetValue(_yes))
            _terminal.ConfirmSaturation(address);

        var connect = _client.Connector(parsed);
        using var http = connect();
        var provider = await Provider.ForAsync(http, address, login, cancellation);
        var cpu =
            await _cpu.FindAsync(
                parsed,
                http,
                connect,
                ServerCpu.UsualPages(address, provider?.Server),
                _terminal.Note,
                cancellation
            )
            ?? throw new InputException(
                "Sizing needs the server's CPU time. Give --pid ID on its machine, or --metrics URL, for each node."
            );
        await ServerCpuOptions.RequireEveryNodeAsync(
            cpu,
            provider?.Reply?.Uri ?? address,
            connect,
            _terminal,
            cancellation
        );
        var flows = await LoginFlows.ForAsync(http, address, provider, cancellation);
        var measured = await new Saturator(connect, flows, login, cpu, peak.PerSecond, _terminal.Note).RunAsync(
            cancellation
        );
        return request with
        {
            Goal = request.Goal with
            {
                DiagnoseCommand = DiagnoseCommand(parsed, address, login, provider),
                SharedAccounts = measured.SharedAccounts,
            },
            Measured = measured,
        };
    }

    private string DiagnoseCommand(ParseResult parsed, Uri address, LoginSettings login, Provider? provider)
    {
        // The address is printed without its query, which may have named the client.
        (string Name, string? Value)[] client =
        [
            ("--client-id", login.ClientId),
            ("--redirect-uri", login.RedirectUri),
            ("--scope", login.Scope),
        ];
        var pasted = client
            .Where(option => !string.IsNullOrEmpty(option.Value) && parsed.GetValue<string>(option.Name) is null)
            .Select(option => $"{option.Name} {ShellWord.Quote($"{option.Value}")}");
        var given = All.Except([_yes, .. _cpu.All])
            .Where(parsed.WasGiven)
            .SelectMany(option =>
                option is Option<bool>
                    ? [option.Name]
                    : parsed
                        .GetResult(option)
                        ?.Tokens.Select(token =>
                            $"{option.Name} {(option.Name == "--user" ? "NAME" : ShellWord.Quote(token.Value))}"
                        )
                        ?? []
            );
        var flow = parsed.GetValue<string>("--flow") is { } name ? $" --flow {ShellWord.Quote(name)}" : "";
        var pid = parsed.GetValue<string[]>("--pid") is [var id, ..] ? ShellWord.Quote(id) : "ID";
        var inside = provider?.Server?.IsDotNet == false ? "" : $" --pid {pid}";
        return $"tsb diagnose {ShellWord.Quote(Trust.Show(address))} "
            + $"{string.Join(' ', pasted.Concat(given))}{flow}{inside}";
    }
}
