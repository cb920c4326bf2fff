using System.CommandLine;
using TokenSigningBench.Audit.Inputs;
using TokenSigningBench.Benchmarks.Suites;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Crypto.Certificates;
using TokenSigningBench.Crypto.Passwords;
using TokenSigningBench.Crypto.Signing;
using TokenSigningBench.Output;

namespace TokenSigningBench.Commands;

/// <summary>The suites named on the command line, and the options that replace their values.</summary>
internal sealed class SuiteArguments
{
    private readonly Argument<string[]> _names = new("SUITE")
    {
        Description = "The suites to run, or 'all'; --list describes them",
        Arity = ArgumentArity.ZeroOrMore,
    };
    private readonly Option<string[]> _iterations = List("--iterations", "PBKDF2 iteration counts");
    private readonly Option<string[]> _algorithms = List("--algorithm", "JWS algorithms", "NAME,…");
    private readonly Option<string[]> _payloads = List("--payload", "Payload sizes, such as 2KiB", "SIZE,…");
    private readonly Option<string[]> _keys = List("--key", "rsa-2048, rsa-4096 or rsa-8192", "KEY,…");
    private readonly Option<string[]> _lengths = List("--password-length", "Password lengths");
    private readonly Option<string[]> _costs = List("--cost", "bcrypt costs");
    private readonly Option<string[]> _hashes = List(
        "--hash",
        "A setting, such as argon2id:m65536-t3-p1; repeatable",
        "SCHEME:COST"
    );
    private readonly Option<string[]> _threads = List("--threads", "Thread counts");
    private readonly Option<string> _standIn = new("--stand-in") { Hidden = true };
    private readonly CertificateOptions _certificate;
    private readonly Command _command;

    public SuiteArguments(Command command)
    {
        _command = command;
        command.Add(_names);
        command.Add(_standIn);
        _certificate = new(command, "Add your own certificate to the signing tables");
        foreach (var (option, _) in Replacements.Skip(1))
            command.Add(option);
    }

    private (Option Option, string Property)[] Replacements =>
        [
            (_certificate.File, nameof(SuiteOptions.UserKey)),
            (_algorithms, nameof(SuiteOptions.Algorithms)),
            (_payloads, nameof(SuiteOptions.PayloadBytes)),
            (_keys, nameof(SuiteOptions.KeySizes)),
            (_iterations, nameof(SuiteOptions.Iterations)),
            (_lengths, nameof(SuiteOptions.PasswordLengths)),
            (_costs, nameof(SuiteOptions.Costs)),
            (_hashes, nameof(SuiteOptions.Hashes)),
            (_threads, nameof(SuiteOptions.Threads)),
        ];

    public bool NamesAny(ParseResult parsed) => parsed.GetValue(_names) is [_, ..];

    /// <returns>
    /// Beside the suites and their values, the key of <c>--cert</c> if a token or the system's store holds it.
    /// </returns>
    public (IReadOnlyList<Suite> Suites, SuiteOptions Options, FoundKey? Held) Read(
        ParseResult parsed,
        Terminal terminal
    )
    {
        var suites = SuiteCatalogue.Select(UsageError.RefuseOptions(_command, parsed.GetValue(_names)));
        foreach (
            var (option, property) in Replacements.Where(replacement =>
                parsed.GetResult(replacement.Option) is not null
            )
        )
        {
            if (!suites.Any(suite => suite.Options.Contains(property)))
            {
                var users = SuiteCatalogue
                    .All.Where(suite => suite.Options.Contains(property))
                    .Select(suite => $"'{suite.Name}'");
                throw new InputException(
                    $"{option.Name} changes nothing in the chosen suites. "
                        + $"It belongs to {Format.List(users)}: name one after 'tsb bench'."
                );
            }
        }

        var key = _certificate.Read(parsed, terminal);
        var held = key?.Holder is null ? null : key;
        return (
            suites,
            new()
            {
                Algorithms = Values(parsed, _algorithms, SigningAlgorithms.Get),
                PayloadBytes = Values(
                    parsed,
                    _payloads,
                    text =>
                        Quantity.Bytes(_payloads.Name, text) is >= 450 and <= 128 * 1024 and var bytes
                            ? (int)bytes
                            : throw new InputException(
                                $"{_payloads.Name} '{text}' must be from 450B, "
                                    + "which the id_token's own claims need, to 128KiB."
                            )
                ),
                KeySizes = Values(
                    parsed,
                    _keys,
                    text =>
                        SigningAlgorithms
                            .ParseKey(
                                Names.Choose(
                                    "benchmark key",
                                    text,
                                    [.. BenchCertificate.KeySizes.Select(bits => KeySpec.Rsa(bits).Name)]
                                )
                            )
                            .Bits
                ),
                Iterations = Numbers(parsed, _iterations, 1, int.MaxValue),
                PasswordLengths = Numbers(parsed, _lengths, 1, 1 << 20),
                Costs = Numbers(parsed, _costs, BcryptScheme.LeastCost, BcryptScheme.GreatestCost),
                Hashes = parsed.GetValue(_hashes) is [_, ..] hashes
                    ? [.. hashes.Select(text => PasswordSchemes.ParseSetting(_hashes.Name, text))]
                    : null,
                Threads = Numbers(parsed, _threads, 1, 1024),
                UserKey =
                    held is not null ? null
                    : key is not null ? key.Load?.Invoke() ?? StandIn(key.Spec, terminal)
                    : parsed.GetValue(_standIn) is { } name ? StandIn(SigningAlgorithms.ParseKey(name), terminal)
                    : null,
                HasHeldKey = held is not null,
                Self = WorkerCommand.Self(),
            },
            held
        );
    }

    /// <summary>The same suites and values for another machine. Of the user's key, only its kind goes.</summary>
    public IEnumerable<string> ForAnotherMachine(ParseResult parsed, SuiteOptions options) =>
        [
            .. parsed.GetValue(_names) ?? [],
            .. Replacements
                .Select(replacement => replacement.Option)
                .OfType<Option<string[]>>()
                .SelectMany(option => (parsed.GetValue(option) ?? []).Select(value => $"{option.Name}={value}")),
            .. options.UserKey is { } key ? [$"{_standIn.Name}={key.Spec.Name}"] : Array.Empty<string>(),
        ];

    public IEnumerable<string> OptionsOf(Suite suite) =>
        Replacements
            .Where(replacement => suite.Options.Contains(replacement.Property))
            .Select(replacement => replacement.Option.Name);

    private static SigningKey StandIn(KeySpec spec, Terminal terminal)
    {
        var algorithm = SigningAlgorithms.For(spec);
        terminal.Warn($"The private key of --cert is not at hand, so another {spec} key stands in for it.");
        return spec.Type == KeyTypes.Rsa && !StandInKeys.Sizes.Contains(spec.Bits)
            ? algorithm.CreateKey(spec)
            : StandInKeys.For(algorithm, spec);
    }

    private static Option<string[]> List(string name, string description, string helpName = "N,…") =>
        new(name) { Description = description, HelpName = helpName };

    private static List<int>? Numbers(ParseResult parsed, Option<string[]> option, int least, int most) =>
        Values(parsed, option, text => Quantity.Count(option.Name, text, least, most));

    private static List<T>? Values<T>(ParseResult parsed, Option<string[]> option, Func<string, T> parse) =>
        parsed.GetValue(option) is [_, ..] lists
            ? [.. lists.SelectMany(list => Quantity.SplitList(option.Name, list)).Select(parse)]
            : null;
}
