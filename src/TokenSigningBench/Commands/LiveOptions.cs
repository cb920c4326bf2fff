using System.CommandLine;
using TokenSigningBench.Audit.Inputs;
using TokenSigningBench.Client;
using TokenSigningBench.Crypto.Timing;
using TokenSigningBench.Diagnostics.Reading;
using TokenSigningBench.Diagnostics.Reading.DotNet;
using TokenSigningBench.Diagnostics.Reading.Url;
using TokenSigningBench.Output;

namespace TokenSigningBench.Commands;

/// <summary>What was seen of a running server, from outside and from inside.</summary>
/// <param name="Found">Its keys and a token, as inputs to judge.</param>
internal sealed record LiveEvidence(
    Observations? Seen,
    IReadOnlyList<InputContents> Found,
    WatchedProcess? Watched = null
);

/// <summary>The options with which <c>diagnose</c> gathers evidence from a URL, a process or both.</summary>
internal sealed class LiveOptions
{
    private readonly Option<int?> _samples = TypedOption.Count(
        "--samples",
        "How many live logins to time (default: as many as fit in 10 s, usually 5 to 20)",
        least: 1,
        most: Prober.MostInTurn
    );
    private readonly Option<int?> _concurrency = TypedOption.Count(
        "--concurrency",
        "Also make this many logins at once, to show what appears only under load",
        least: 1,
        most: Prober.MostAtOnce
    );
    private readonly Option<bool> _yes = new("--yes")
    {
        Description = "Do not ask before --concurrency loads a server that is not on loopback",
    };
    private readonly Option<double> _timeout = TypedOption.Time(
        "--timeout",
        "How long to wait for one reply, before it counts as a stall",
        "30s"
    );
    private readonly ProtocolOptions _protocol;
    private readonly Option[] _loginOptions;
    private readonly Terminal _terminal;

    public LiveOptions(Command command, InputOptions inputs, Terminal terminal)
    {
        _terminal = terminal;
        Option[] before = [.. command.Options];
        Client = new(command);
        _protocol = new(command, inputs);
        Array.ForEach<Option>([Client.Accounts, _samples, _concurrency, _timeout, _yes], command.Add);
        _loginOptions = [.. command.Options.Except(before)];
        Inside = new(command);
    }

    public ClientOptions Client { get; }
    public InsideOptions Inside { get; }

    public async Task<LiveEvidence> GatherAsync(
        ParseResult parsed,
        Uri? address,
        IReadOnlyList<string> loginPaths,
        Recordings recordings,
        CancellationToken cancellation
    )
    {
        await using var target = await Inside.FindAsync(parsed, _terminal, cancellation);
        if (address is null)
        {
            // Beside other evidence, --user names someone to mask.
            parsed.RefuseUnused(_loginOptions.Where(option => option.Name != "--user"), "without a URL");
            return new(
                null,
                [],
                target is null
                    ? null
                    : await Inside.WatchAsync(
                        parsed,
                        target,
                        recordings.Steps,
                        recordings,
                        null,
                        _terminal,
                        cancellation
                    )
            );
        }

        var protocol = await _protocol.ReadAsync(parsed, _terminal, cancellation);
        using var key = protocol.Key;
        var samples = parsed.GetValue(_samples);
        var concurrency = parsed.GetValue(_concurrency) ?? 1;
        var (login, connect) = (
            Client.Read(parsed, address, _terminal, protocol: protocol, isLoad: concurrency > 1),
            Client.Connector(parsed, RequestLimit(parsed))
        );

        if (login is null)
        {
            parsed.RefuseUnused(
                _loginOptions.Where(option => option != _samples && option != _timeout && option.Name != "--ca"),
                "when no login is timed"
            );
        }
        else if (concurrency > 1 && !parsed.GetValue(_yes))
        {
            _terminal.ConfirmLoad(login.Trust, $"{concurrency} logins at once");
        }

        var live = new LiveEvidence(null, []);
        async Task ProbeAsync()
        {
            var (seen, found) = await ProgressDisplay.SpinAsync(
                _terminal,
                progress =>
                    new Prober(connect, samples, progress, cancellation)
                    {
                        IsBesideWatch = target is not null,
                        IsSampledSeldom = ProcessWatch.SamplesSeldom(target),
                        Concurrency = concurrency,
                    }.RunAsync(address, login)
            );
            live = new(seen, found);
        }

        if (target is null || login is null)
            await ProbeAsync();
        if (target is null)
        {
            await InsideOptions.SuggestAsync(address, _terminal, cancellation);
            return live;
        }

        var watched = await Inside.WatchAsync(
            parsed,
            target,
            new(loginPaths, live.Seen?.Discovered ?? []),
            recordings,
            login is null ? null : ProbeAsync,
            _terminal,
            cancellation
        );
        return live with { Watched = watched with { Library = CryptoLibrary.LoadedBy(target.ProcessId ?? 0) } };
    }

    private TimeSpan RequestLimit(ParseResult parsed)
    {
        var ms = parsed.GetValue(_timeout);
        return ms >= 1 && ms <= TimedHttpClient.RequestLimit.TotalMilliseconds
            ? TimeSpan.FromMilliseconds(ms)
            : throw new InputException(
                $"--timeout '{parsed.AsTyped(_timeout)}' must be from 1ms to the limit of 30s. Give one such as 10s."
            );
    }
}
