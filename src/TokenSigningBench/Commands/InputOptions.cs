using System.CommandLine;
using System.Text.RegularExpressions;
using TokenSigningBench.Audit.Inputs;
using TokenSigningBench.Client;
using TokenSigningBench.Common.Files;
using TokenSigningBench.Crypto.Servers;
using TokenSigningBench.Diagnostics.Reading;
using TokenSigningBench.Output;

namespace TokenSigningBench.Commands;

/// <summary>The inputs that describe a server, and the options that say how to read them.</summary>
internal sealed partial class InputOptions
{
    private readonly Argument<string[]> _inputs;
    private readonly Option<string[]> _fromEnv = new("--from-env")
    {
        Description = "Read an input from this environment variable; repeatable",
        HelpName = "NAME",
    };
    private readonly Option<string> _server = SharedOptions.Text(
        "--server",
        string.Join('|', ServerProfiles.All.Select(server => server.Name)),
        "The server (default: inferred from the inputs)"
    );
    private readonly Option<string> _flow;
    private readonly string[] _moreFlows;
    private readonly SecretOptions _password;
    private readonly Command _command;

    /// <param name="moreFlows">Those that only this command takes.</param>
    public InputOptions(Command command, string description, params string[] moreFlows)
    {
        (_command, _moreFlows) = (command, moreFlows);
        var flows = string.Join(", ", ["code", "implicit", "hybrid", "refresh", "client-credentials", .. moreFlows]);
        _flow = SharedOptions.Text("--flow", "FLOW", $"{flows}, or a response type");
        command.Add(_inputs = new("INPUT") { Description = description, Arity = ArgumentArity.ZeroOrMore });
        command.Add(_fromEnv);
        _password = new(command, "password", "the password of encrypted inputs");
        command.Add(_server);
        command.Add(_flow);
    }

    public string[] Arguments(ParseResult parsed) =>
        Wildcards.Expand(UsageError.RefuseOptions(_command, parsed.GetValue(_inputs)));

    /// <summary>The server's address among the arguments, if there is one, and the others.</summary>
    public (Uri? Address, List<string> Paths) AddressAndPaths(ParseResult parsed)
    {
        if (
            Array.Exists(
                Arguments(parsed),
                argument =>
                    UserInformation().IsMatch(argument) && !Path.Exists(argument) && !InputSource.NamesHeldKey(argument)
            )
        )
        {
            throw new InputException(
                "An address must have no user name in it. "
                    + "Give the user with --user, and the password with --user-password-env NAME."
            );
        }

        var isUrl = Arguments(parsed).ToLookup(IsServerAddress);
        return isUrl[true].Count() > 1
            ? throw new InputException("It takes exactly one URL, starting with https:// or http://.")
            : (isUrl[true].FirstOrDefault() is { } url ? Trust.ParseHttp("The URL", url) : null, [.. isUrl[false]]);
    }

    public ServerProfile? Server(ParseResult parsed) =>
        parsed.GetValue(_server) is { } name ? ServerProfiles.Get(name) : null;

    public string? Flow(ParseResult parsed) =>
        parsed.GetValue(_flow) is { } name ? Flows.Parse(name, _moreFlows) : null;

    /// <summary>A file that is named twice, or also through its folder, is read once.</summary>
    public IReadOnlyList<InputSource> Sources(ParseResult parsed, IEnumerable<string> paths) =>
        [
            .. paths
                .SelectMany(path =>
                    path == "-"
                        ? [new InputSource("standard input", Console.OpenStandardInput)]
                        : InputSource.FromPath(path)
                )
                .DistinctBy(source => File.Exists(source.Name) ? Path.GetFullPath(source.Name) : source.Name),
            .. (parsed.GetValue(_fromEnv) ?? [])
                .Distinct()
                .Select(name =>
                    Environment.GetEnvironmentVariable(name) is { } text
                        ? InputSource.FromText($"${name}", text)
                        : InputSource.Refused(
                            // The name is not repeated, as it may be the secret itself.
                            _fromEnv.Name,
                            "That environment variable is not set. Export it, and give its name, not its value."
                        )
                ),
        ];

    /// <summary>On a thread of its own, because neither a pipe nor a key derivation can be interrupted.</summary>
    public Task<List<InputContents>> ReadAsync(
        ParseResult parsed,
        IReadOnlyList<InputSource> sources,
        Terminal terminal,
        CancellationToken cancellation,
        Recordings? recordings = null
    )
    {
        var passwords = _password.ForInputs(parsed, terminal);
        recordings ??= new(new([]));
        return Task.Run(
                () => sources.Select(source => recordings.Read(source, passwords, cancellation)).ToList(),
                cancellation
            )
            .WaitAsync(cancellation);
    }

    // A callback address with a token in it is the client's, and is an input like any other token.
    private static bool IsServerAddress(string argument) =>
        (
            argument.StartsWith("https://", StringComparison.OrdinalIgnoreCase)
            || argument.StartsWith("http://", StringComparison.OrdinalIgnoreCase)
        ) && !argument.Contains("_token=ey", StringComparison.Ordinal);

    // With any scheme or none, since what is no URL is taken for a file, and an error would repeat its name.
    [GeneratedRegex(@"^\s*(?:[\w+.-]+://[^/?#]*|[^/\\:]+:[^/\\]*)@")]
    private static partial Regex UserInformation();
}
