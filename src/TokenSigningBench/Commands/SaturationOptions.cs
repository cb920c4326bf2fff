using System.CommandLine;
using TokenSigningBench.Core;
using TokenSigningBench.Core.Live;
using TokenSigningBench.Core.Load;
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
        Array.ForEach<Option>([.. _cpu.All, _yes], command.Add);
        All = [.. command.Options.Except(before)];
    }

    public IReadOnlyList<Option> All { get; }

    public async Task<Saturation> MeasureAsync(ParseResult parsed, Uri address, CancellationToken cancellation)
    {
        var protocol = await _protocol.ReadAsync(parsed, _terminal, cancellation);
        using var key = protocol.Key;
        if (_client.Read(parsed, address, _terminal, protocol: protocol) is not { Password: not null } login)
            throw new InputException("Sizing from a URL logs in, so it needs --user and a password.");
        if (!parsed.GetValue(_yes))
            _terminal.ConfirmSaturation(address);

        var connect = _client.Connector(parsed);
        using var http = connect();
        var cpu =
            await _cpu.ReadAsync(parsed, http, cancellation)
            ?? await ServerCpu.FindAsync(http, connect, ServerCpu.UsualPages(address, null), _terminal.Note, cancellation)
            ?? throw new InputException(
                "Sizing needs the server's CPU time. Give --pid ID on its machine, or --metrics URL, for each node."
            );
        return await new Saturator(connect, address, login, cpu, cpu.Cores(), _terminal.Note).RunAsync(cancellation);
    }

    /// <summary>The diagnosis of the same login.</summary>
    public string DiagnoseCommand(ParseResult parsed, Uri address)
    {
        var given = All.Except([_yes, .. _cpu.All])
            .Where(parsed.WasGiven)
            .SelectMany(option =>
                option is Option<bool>
                    ? [option.Name]
                    : parsed
                        .GetResult(option)
                        ?.Tokens.Select(token => $"{option.Name} {(option.Name == "--user" ? "NAME" : ShellWord.Quote(token.Value))}")
                        ?? []
            );
        var flow = parsed.GetValue<string>("--flow") is { } name ? $" --flow {ShellWord.Quote(name)}" : "";
        var pid = parsed.GetValue<string[]>("--pid") is [var id, ..] ? ShellWord.Quote(id) : "ID";
        return $"tsb diagnose {ShellWord.Quote(Trust.Show(address))} {string.Join(' ', given)}{flow} --pid {pid}";
    }
}
