using System.CommandLine;
using TokenSigningBench.Audit.Inputs;
using TokenSigningBench.Benchmarks;
using TokenSigningBench.Common.Files;
using TokenSigningBench.Output;
using TokenSigningBench.Remote;
using static TokenSigningBench.Commands.SharedOptions;

namespace TokenSigningBench.Commands;

/// <summary><c>tsb bench --ssh</c> and <c>--ec2</c>: the same benchmark on other machines, then a comparison.</summary>
internal sealed class HostOptions
{
    private readonly Option<string[]> _hosts = new("--ssh")
    {
        Description = "Benchmark on this host, not here; repeatable",
        HelpName = "HOST",
    };
    private readonly Option<string> _config = Text(
        "--ssh-config",
        "FILE",
        "The ssh configuration (default: your own; none with --ec2)"
    );
    private readonly Option<string> _bundle = Text(
        "--bundle",
        "PATH",
        "tsb's single file, or its folder, for a host of another kind with no .NET"
    );
    private readonly Option<double> _budget = TypedOption.Time(
        "--budget",
        "Give each host's highest hash cost that fits this",
        "250ms"
    );
    private readonly PriceOption _prices;
    private readonly RunOptions _run;
    private readonly Terminal _terminal;

    public HostOptions(Command command, RunOptions run, Terminal terminal)
    {
        (_run, _terminal) = (run, terminal);
        Array.ForEach<Option>([_hosts, _config, _bundle, _budget], command.Add);
        _prices = new(command, "HOST=PRICE", "A host's or instance type's price an hour; repeatable");
        Ec2 = new(command, terminal);
    }

    public Ec2Options Ec2 { get; }

    /// <summary>If there are none, it refuses the options that only hosts use.</summary>
    public bool HasHosts(ParseResult parsed)
    {
        var hasHosts = parsed.GetValue(_hosts) is [_, ..] || Ec2.Types(parsed).Count > 0;
        if (!hasHosts)
            parsed.RefuseUnused([_config, _bundle, _budget, _prices.Option], "without --ssh or --ec2");
        Ec2.RefuseIfUnused(parsed);
        return hasHosts;
    }

    /// <param name="arguments">The benchmark's own arguments, with nothing in them that names a file here.</param>
    public async Task<int> RunAsync(
        ParseResult parsed,
        Plan plan,
        IReadOnlyList<string> arguments,
        CancellationToken cancellation
    )
    {
        var hosts = (parsed.GetValue(_hosts) ?? []).Distinct().ToList();
        if (hosts.Find(host => host is "" or ['-', ..] || host.Any(char.IsWhiteSpace)) is { } bad)
            throw new InputException($"--ssh '{bad}' is not a host. Give a name, user@name or ssh://user@name:port.");

        var rental = Ec2.Read(parsed, plan.Cases.Count);
        List<string> names = [.. hosts.Union(rental?.Types ?? [])];
        var budgetMs = parsed.GetValue(_budget);
        var prices = _prices.Read(parsed, names, "host");
        if (prices.Count > 0 && !plan.Cases.Any(each => each.Work.IsOneHash))
        {
            throw new InputException(
                "--price needs a password hash among the cases. Name a suite that has one, or drop --filter."
            );
        }

        if (parsed.GetValue(_config) is { } config and not "none")
            CheckSshConfig(parsed, config);

        if (parsed.GetValue(_bundle) is { } bundle && !Path.Exists(bundle))
            throw new InputException($"--bundle '{bundle}' does not exist. Give tsb's single file, or its folder.");

        using var parent = _run.Claim(parsed, DateTimeOffset.UtcNow, "hosts");
        using var bundles = new Bundles(parsed.GetValue(_bundle), _terminal.Note);
        var runs = new HostRuns(arguments, parent.Location, _run.Label(parsed), _terminal)
        {
            SshConfig = parsed.GetValue(_config),
            Bundles = bundles,
        };
        try
        {
            if (rental is not null)
                await Ec2.RunAsync(parsed, rental, runs, cancellation);
            foreach (var host in hosts)
                await runs.TryAsync(host, () => runs.BenchAsync(host, new(host, runs.SshConfig), cancellation));
        }
        finally
        {
            // The runs that finished are compared, whatever ended the others.
            runs.Compare(names, prices, budgetMs)?.Publish(parent.Location, _terminal, _run.WantsJson(parsed));
        }

        return runs.Exit;
    }

    // ssh reads it again for each connection. It would read an endless one for ever, and find a pipe empty.
    private static void CheckSshConfig(ParseResult parsed, string path)
    {
        var name = $"--ssh-config '{path}'";
        var content = Invocation.Interruptibly(parsed, _ => SmallFile.ReadBytes(path, Limits.ItemBytes, name));
        if (content.Length > 0 && !SmallFile.HasContent(path))
            throw new InputException($"{name} is a pipe, which can be read only once. Save it to a file.");
    }
}
