using System.CommandLine;
using System.Net;
using System.Text.RegularExpressions;
using TokenSigningBench.Ec2;
using TokenSigningBench.Output;
using TokenSigningBench.Remote;
using static TokenSigningBench.Commands.SharedOptions;

namespace TokenSigningBench.Commands;

/// <summary><c>tsb bench --ec2</c> and <c>--ec2-cleanup</c>.</summary>
internal sealed partial class Ec2Options
{
    private const int MostTypes = 20;

    // EC2's limit for the value of a tag.
    private const int LongestOwner = 256;

    private static readonly TimeSpan LongestWait = TimeSpan.FromHours(1);

    private readonly Option<string[]> _types = new("--ec2")
    {
        Description = "Rent an instance of this type, and benchmark there; repeatable",
        HelpName = "TYPE",
    };
    private readonly Option<string> _sshFrom = Text(
        "--ssh-from",
        "CIDR",
        "Your address as AWS sees it, which alone may reach the instances"
    );
    private readonly Option<string> _group = Text(
        "--security-group",
        "ID",
        "A group of yours that lets ssh in, in place of --ssh-from"
    );
    private readonly Option<string> _region = Text("--region", "NAME", "The AWS region (default: your profile's)");
    private readonly Option<string> _subnet = Text("--subnet", "ID", "The subnet (default: one of the default VPC)");
    private readonly Option<string> _image = Text("--ami", "ID", "The image (default: the current Amazon Linux 2023)");
    private readonly Option<double> _wait = TypedOption.Time(
        "--ec2-wait",
        "How long an instance may take to answer",
        "5m"
    );
    private readonly Option<string> _owner = Text(
        "--ec2-owner",
        "NAME",
        "Whose instances are started or removed (default: user@machine)"
    );
    private readonly Option<bool> _yes = new("--yes") { Description = "Start or remove instances without asking" };
    private readonly Option<bool> _cleanup = new("--ec2-cleanup")
    {
        Description = "Remove what your runs left in the region, and do nothing else",
    };
    private readonly Terminal _terminal;

    public Ec2Options(Command command, Terminal terminal)
    {
        _terminal = terminal;
        Array.ForEach<Option>(
            [_types, _sshFrom, _group, _region, _subnet, _image, _wait, _owner, _yes, _cleanup],
            command.Add
        );
    }

    public List<string> Types(ParseResult parsed) => [.. (parsed.GetValue(_types) ?? []).Distinct()];

    public bool WantsCleanup(ParseResult parsed) => parsed.GetValue(_cleanup);

    public void RefuseIfUnused(ParseResult parsed)
    {
        if (Types(parsed).Count == 0)
            parsed.RefuseUnused([_sshFrom, _group, _region, _subnet, _image, _wait, _owner, _yes], "without --ec2");
    }

    /// <summary>Null without <c>--ec2</c>.</summary>
    public Ec2Request? Read(ParseResult parsed, int cases)
    {
        var types = Types(parsed);
        if (types.Count == 0)
            return null;
        if (types.Count > MostTypes)
        {
            throw new InputException(
                $"--ec2 names {types.Count} types, and the limit is {MostTypes}. "
                    + "Make several runs, and compare them with tsb report."
            );
        }
        if (types.Find(type => !InstanceType().IsMatch(type)) is { } bad)
            throw new InputException($"--ec2 '{bad}' is not an instance type, such as c7a.large.");
        if (parsed.GetValue(_sshFrom) is null == parsed.GetValue(_group) is null)
        {
            throw new InputException(
                "--ec2 needs either --ssh-from with your address, such as 203.0.113.7/32, or --security-group."
            );
        }

        var waitMs = parsed.GetValue(_wait);
        if (waitMs > LongestWait.TotalMilliseconds)
            throw new InputException($"--ec2-wait '{parsed.AsTyped(_wait)}' is over the limit of 1h.");

        var wait = TimeSpan.FromMilliseconds(waitMs);
        return new(types, wait, cases, ReadOwner(parsed))
        {
            Subnet = Id(parsed, _subnet, "subnet"),
            Image = Id(parsed, _image, "ami"),
            SecurityGroup = Id(parsed, _group, "sg"),
            SshFrom = parsed.GetValue(_sshFrom) is { } text ? Network(text) : null,
        };
    }

    public async Task RunAsync(ParseResult parsed, Ec2Request request, HostRuns hosts, CancellationToken cancellation)
    {
        using var account = new Account(Region(parsed));
        await new Ec2Bench(account, request, hosts, _terminal, cancellation).RunAsync(() =>
            Confirm(
                parsed,
                "Start them?",
                "Nothing was started. Instances cost money, so they need confirmation or --yes."
            )
        );
    }

    public async Task<int> CleanUpAsync(ParseResult parsed, bool json)
    {
        if (Types(parsed).Count > 0)
            throw new InputException("--ec2-cleanup and --ec2 exclude each other. Give one.");

        var owner = ReadOwner(parsed);
        using var account = new Account(Region(parsed));
        await new Ec2Cleanup(account, owner, _terminal).RunAsync(
            () =>
                Confirm(
                    parsed,
                    "Remove them?",
                    "Nothing was removed. A run may be under way, so this needs confirmation or --yes."
                ),
            json
        );
        return ExitCode.Done;
    }

    private void Confirm(ParseResult parsed, string question, string refusal)
    {
        if (!parsed.GetValue(_yes) && _terminal.Confirm?.Invoke(question) != true)
            throw new InputException(refusal);
    }

    private Owner ReadOwner(ParseResult parsed) =>
        parsed.GetValue(_owner) switch
        {
            null => Owner.Caller,
            { Length: > 0 and <= LongestOwner } name => new(name),
            var name => throw new InputException(
                $"--ec2-owner '{name}' must have 1 to {LongestOwner} characters, such as nightly-ci."
            ),
        };

    private static string? Id(ParseResult parsed, Option<string> option, string prefix) =>
        parsed.GetValue(option) is { } text && !Regex.IsMatch(text, $@"\A{prefix}-[0-9a-f]+\z")
            ? throw new InputException($"{option.Name} '{text}' must be an id, such as {prefix}-0123456789abcdef0.")
            : parsed.GetValue(option);

    private IPNetwork Network(string text)
    {
        // The parser drops the bits past the prefix, which would turn a mistyped /3 into an eighth of the internet.
        if (
            !IPNetwork.TryParse(text, out var network)
            || !IPAddress.Parse(text.Split('/')[0]).Equals(network.BaseAddress)
        )
        {
            throw new InputException($"--ssh-from '{text}' must be a network, such as 203.0.113.7/32 for one address.");
        }
        if (network.BaseAddress.AddressFamily != System.Net.Sockets.AddressFamily.InterNetwork)
            throw new InputException($"--ssh-from '{text}' must be IPv4, by which the instances are reached.");
        if (network.PrefixLength == 0)
            _terminal.Warn($"--ssh-from {network} opens ssh to the whole internet.");
        return network;
    }

    // It becomes part of a host name.
    private string? Region(ParseResult parsed) =>
        parsed.GetValue(_region) is { } text && !RegionName().IsMatch(text)
            ? throw new InputException($"--region '{text}' must be a region's name, such as eu-west-1.")
            : parsed.GetValue(_region);

    [GeneratedRegex(@"\A[a-z][a-z0-9-]*\.[a-z0-9-]+\z")]
    private static partial Regex InstanceType();

    [GeneratedRegex(@"\A[a-z]+(?:-[a-z]+)+-\d+\z")]
    private static partial Regex RegionName();
}
