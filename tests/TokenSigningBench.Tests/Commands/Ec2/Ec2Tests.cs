using System.Diagnostics;
using System.Runtime.InteropServices;
using System.Text.Json.Nodes;
using Amazon.EC2;
using Amazon.EC2.Model;
using TokenSigningBench.Commands;
using TokenSigningBench.Ec2;
using TokenSigningBench.Output;
using TokenSigningBench.Remote;

namespace TokenSigningBench.Tests.Commands.Ec2;

/// <summary>One class, so that they take turns at the one mock.</summary>
public sealed class Ec2Tests(MockAws aws) : IClassFixture<MockAws>, IAsyncLifetime
{
    private const string Denied = "UnauthorizedOperation";
    private const string EveryAction = "";
    private const byte ElfX64 = 62;

    private readonly TempFolder _temp = new();
    private readonly LoopbackInstance _instance = new();

    private static CancellationToken Token => TestContext.Current.CancellationToken;

    public async ValueTask InitializeAsync()
    {
        Assert.SkipUnless(OperatingSystem.IsLinux(), "This sets up sshd for Linux.");
        Peer.Find("sshd");
        await aws.ReadyAsync();
    }

    public ValueTask DisposeAsync()
    {
        _instance.Dispose();
        _temp.Dispose();
        return ValueTask.CompletedTask;
    }

    [Fact]
    [Trait("Category", "Long")]
    public async Task Two_types_are_compared_though_two_others_fail_and_AWS_lags()
    {
        Dictionary<string, Queue<AwsFault>> once = new()
        {
            ["AuthorizeSecurityGroupIngress"] = new([new("InvalidGroup.NotFound")]),
            ["RunInstances"] = new([new("RequestLimitExceeded", 503)]),
            ["DescribeInstances"] = new([new("InvalidInstanceID.NotFound")]),
            ["DeleteSecurityGroup"] = new([new("DependencyViolation")]),
        };
        aws.Intercept = call =>
        {
            _instance.Follow(call);
            if (call.Fields.GetValueOrDefault("InstanceType") == "m5.large")
                return new("VcpuLimitExceeded");
            lock (once)
                return once.GetValueOrDefault(call.Action)?.TryDequeue(out var fault) == true ? fault : null;
        };

        var run = await Tsb.Run(
            PackingLine("--ec2 t3.small --ec2 m5.large --ec2 z9.large --yes --price c5.large=0.085 --json")
        );

        run.AssertRefused("m5.large: ec2:RunInstances failed with VcpuLimitExceeded", exit: 3);
        Assert.Contains("z9.large: There is no such instance type", run.Error);
        Assert.Contains("t3.small is burstable", run.Error);
        var result = JsonNode.Parse(run.Out)!;
        Assert.Equal(["c5.large", "t3.small"], result["fits"]!.AsArray().Select(fit => (string?)fit!["run"]));
        Assert.InRange((double)result["fits"]![0]!["ms"]!, 125, 250);
        Assert.Contains("bcrypt", (string?)result["prices"]![0]!["basis"]);
        Assert.Contains("t3.small against c5.large", File.ReadAllText(_temp["out/report.md"]));
        await AssertNothingLeftAsync();

        var launches = aws.Calls.Where(call => call.Action == "RunInstances").ToList();
        Assert.Equal((4, 3), (launches.Count, launches.DistinctBy(call => call.Fields["ClientToken"]).Count()));
        Assert.Equal("terminate", launches[0].Fields["InstanceInitiatedShutdownBehavior"]);
        Assert.Matches(
            @"^shutdown -h \+\d\d$",
            (string)((List<object>)LoopbackInstance.CloudConfig(launches[0])["runcmd"])[0]
        );
        Assert.Matches(
            @"^systemd-run --no-block .*'sleep \d\dm; systemctl poweroff --force'$",
            (string)((List<object>)LoopbackInstance.CloudConfig(launches[0])["bootcmd"])[0]
        );
        Assert.Equal(
            "203.0.113.7/32",
            aws.Calls.Last(call => call.Action.StartsWith('A')).Fields["IpPermissions.1.IpRanges.1.CidrIp"]
        );
        var policy = File.ReadAllText(Path.Combine(Peer.Repository, "docs", "ec2.md"));
        Assert.All(aws.Calls, call => Assert.Matches($"\"(ec2|ssm):{call.Action}\"", policy));
    }

    [Theory]
    [InlineData("DescribeInstanceTypes")]
    [InlineData("GetParameter")]
    [InlineData("ImportKeyPair")]
    [InlineData("CreateSecurityGroup")]
    [InlineData("AuthorizeSecurityGroupIngress")]
    [InlineData("RunInstances")]
    [InlineData("DescribeInstances")]
    public async Task A_step_that_is_denied_is_named_and_leaves_nothing(string action)
    {
        aws.Intercept = call =>
            call.Action == action ? new(action == "GetParameter" ? "AccessDeniedException" : Denied, 403) : null;

        var run = await Tsb.Run(Line("--yes"));

        run.AssertRefused($":{action}. docs/ec2.md has the policy", exit: 3);
        await AssertNothingLeftAsync();
    }

    [Fact]
    public async Task An_instance_whose_launch_seemed_to_fail_is_found_by_its_tag()
    {
        aws.Intercept = call => call.Action == "RunInstances" ? new("Lost", HasEffect: true) : null;

        (await Tsb.Run(Line("--yes"))).AssertRefused("Lost", exit: 3);

        Assert.Contains(aws.Calls, call => call.Action == "TerminateInstances");
        await AssertNothingLeftAsync();
    }

    [Fact]
    public async Task A_host_with_another_key_is_never_used_whatever_the_users_config_says()
    {
        aws.Intercept = call =>
        {
            _instance.Follow(call, isImpostor: true);
            return null;
        };

        var run = await Tsb.Run(Line("--yes --ec2-wait 6s"));

        run.AssertRefused("did not answer within --ec2-wait", exit: 3);
        Assert.Matches(@"c5\.large: i-\w+ did not", run.Error);
        Assert.DoesNotContain("Copying", run.Error);
        await AssertNothingLeftAsync();
    }

    [Theory]
    [InlineData("CreateSecurityGroup")]
    [InlineData("RunInstances")]
    [InlineData("DescribeInstances")]
    public async Task An_interrupt_leaves_nothing(string during)
    {
        using var interrupt = new CancellationTokenSource();
        aws.Intercept = call =>
        {
            if (call.Action == during)
                interrupt.Cancel();
            return null;
        };

        var exit = await Cli.RunAsync(
            Line("--yes"),
            new Terminal(TextWriter.Null, TextWriter.Null),
            new InventedSampler(),
            interrupt.Token
        );

        Assert.Equal(130, exit);
        await AssertNothingLeftAsync();
    }

    // Ctrl+C and a closed terminal go the same way, but a test run in the background inherits those two signals as
    // ignored.
    [Fact]
    public async Task A_signal_leaves_nothing_though_nobody_reads_the_output()
    {
        using var tsb = await StartUntilLaunchedAsync();

        tsb.StandardError.Close();
        Peer.Run("sh", ["-c", $"kill -TERM {tsb.Id}"]);
        await tsb.WaitForExitAsync(Token);

        Assert.Equal(130, tsb.ExitCode);
        await AssertNothingLeftAsync();
    }

    [Theory]
    [InlineData("DeleteKeyPair", Denied, 1)]
    [InlineData("DeleteSecurityGroup", Denied, 1)]
    [InlineData(EveryAction, "RequestExpired", 3)]
    public async Task What_cannot_be_removed_is_named_and_the_rest_goes(string failing, string code, int left)
    {
        aws.Intercept = call =>
        {
            if (call.Action == "DescribeInstances")
            {
                aws.Intercept = later =>
                    later.Action.StartsWith(failing, StringComparison.Ordinal) ? new(code, 403) : null;
            }
            return call.Action == "DescribeInstances" ? new(code, 403) : null;
        };

        var run = await Tsb.Run(Line("--yes"));

        var remaining = await FindAllAsync();
        aws.Intercept = _ => null;
        await Tsb.Run("bench", "--ec2-cleanup", "--yes");
        run.AssertRefused($"could not be removed. Run tsb bench --ec2-cleanup --region {MockAws.Region}", exit: 3);
        Assert.Equal(left, remaining.Count);
        Assert.All(remaining, id => Assert.Matches($"{id}.* could not be removed", run.Error));
        await AssertNothingLeftAsync();
    }

    [Fact]
    public async Task After_a_kill_the_cleanup_removes_ours_and_nothing_else()
    {
        using var ec2 = aws.Client();
        using (var tsb = await StartUntilLaunchedAsync())
            tsb.Kill(entireProcessTree: true);

        var ours = await FindAllAsync();
        var image = aws.Calls.Single(call => call.Action == "RunInstances").Fields["ImageId"];
        var theirs = (await ec2.RunInstancesAsync(new(image, 1, 1), Token)).Reservation.Instances[0].InstanceId;
        var group = (
            await ec2.CreateSecurityGroupAsync(new("tsb-theirs", "Only its name is like ours"), Token)
        ).GroupId;
        await ec2.CreateKeyPairAsync(new("tsb-theirs"), Token);

        aws.Intercept = call => call.Action == "TerminateInstances" ? new(Denied, 403) : null;
        (await Tsb.Run("bench", "--ec2-cleanup", "--yes")).AssertRefused($"{ours[0]} could not be removed", exit: 3);
        aws.Intercept = _ => null;
        var run = await Tsb.Run("bench", "--ec2-cleanup", "--yes", "--region", MockAws.Region);

        Assert.Equal((3, 0), (ours.Count, run.Exit));
        Assert.Equal([theirs, "tsb-theirs", group], await FindAllAsync());
        await ec2.TerminateInstancesAsync(new([theirs]), Token);
        await ec2.DeleteSecurityGroupAsync(new() { GroupId = group }, Token);
        await ec2.DeleteKeyPairAsync(new("tsb-theirs"), Token);
    }

    [Fact]
    public async Task The_cleanup_leaves_a_colleagues_run_and_one_with_no_owner_until_each_is_named()
    {
        var mine = await LeaveRunAsync("tsb-mine", Owner.Caller.Name);
        var colleagues = await LeaveRunAsync("tsb-colleagues", "bob@laptop");
        var ownerless = await LeaveRunAsync("tsb-ownerless", owner: null);

        var run = await Tsb.Run("bench", "--ec2-cleanup", "--yes", "--json");

        Assert.Equal(mine, Ids(run, "removed"));
        Assert.Equivalent(colleagues.Concat(ownerless), Ids(run, "leftAlone"), strict: true);
        Assert.Equivalent(colleagues.Concat(ownerless), await FindAllAsync(), strict: true);
        foreach (var (owner, theirs) in new[] { ("unknown", ownerless), ("bob@laptop", colleagues) })
        {
            var command = $"bench --ec2-cleanup --region {MockAws.Region} --ec2-owner {owner}";
            Assert.Contains($"run tsb {command}", run.Error);
            Assert.Equal(theirs, Ids(await Tsb.Run([.. command.Split(' '), "--yes", "--json"]), "removed"));
        }

        await AssertNothingLeftAsync();

        static IEnumerable<string> Ids(Tsb cleanup, string list) =>
            cleanup.Json[list]!.AsArray().Select(each => (string)each!["id"]!);
    }

    [Fact]
    public async Task The_cleanup_lists_and_asks_and_removes_only_what_it_listed()
    {
        var listed = await LeaveRunAsync("tsb-listed", Owner.Caller.Name);
        string[] later = [];
        Task<int> AnswerAsync(Func<string> answer) =>
            Cli.RunAsync(
                ["bench", "--ec2-cleanup"],
                new Terminal(TextWriter.Null, TextWriter.Null) { AskSecret = _ => answer() },
                new InventedSampler(),
                Token
            );

        var unasked = await Tsb.Run("bench", "--ec2-cleanup");
        var declined = await AnswerAsync(() => "no");
        var afterRefusals = await FindAllAsync();
        var agreed = await AnswerAsync(() =>
        {
            later = LeaveRunAsync("tsb-later", Owner.Caller.Name).GetAwaiter().GetResult();
            return "yes";
        });
        var afterAgreement = await FindAllAsync();
        await Tsb.Run("bench", "--ec2-cleanup", "--yes");

        unasked.AssertRefused("Nothing was removed");
        Assert.All(listed, id => Assert.Contains(id, unasked.Error));
        Assert.Equal((2, 0), (declined, agreed));
        Assert.Equal(listed, afterRefusals);
        Assert.Equal(later, afterAgreement);
    }

    [Fact]
    public async Task With_nobody_to_ask_it_lists_the_plan_and_only_reads()
    {
        var run = await Tsb.Run(PackingLine("--ec2 c7g.large"));

        run.AssertRefused("Nothing was started");
        Assert.Matches(@"c7g\.large: 2 vCPUs, linux-arm64, ami-", run.Error);
        Assert.Contains("The .NET SDK here will fetch the runtime", run.Error);
        Assert.All(aws.Calls, call => Assert.Matches("^(Describe|Get)", call.Action));
    }

    [Theory]
    [InlineData("--ec2 c5.large", "needs either --ssh-from")]
    [InlineData("--ec2 c5.large --ssh-from 203.0.113.7/3", "must be a network")]
    [InlineData("--ec2 c5.large --ssh-from 2001:db8::/128", "must be IPv4")]
    [InlineData("--ec2 large --security-group sg-1", "not an instance type")]
    [InlineData("--ec2 c5.large --security-group sg-1 --price c6.large=1", "c6.large")]
    [InlineData("--ec2 c5.large --security-group sg-1 --region a.example/", "region's name")]
    [InlineData("--ec2-cleanup --ec2-owner ", "--ec2-owner ''")]
    [InlineData("--ec2-cleanup --ec2 c5.large", "--ec2 has no effect")]
    [InlineData("--ec2 c5.large --security-group sg-1 --bundle no-such-file", "does not exist")]
    public async Task Bad_options_are_refused_before_any_call(string line, string message)
    {
        (await Tsb.Run(["bench", "--yes", "--out", _temp["out"], .. line.Split(' ')])).AssertRefused(message);
        Assert.Empty(aws.Calls);
    }

    [Fact]
    public async Task More_than_twenty_types_are_refused() =>
        (
            await Tsb.Run(Line(string.Join(' ', Enumerable.Range(1, 20).Select(size => $"--ec2 c5.{size}xlarge"))))
        ).AssertRefused("limit is 20");

    [Fact]
    public async Task The_tool_is_packed_for_the_other_architecture()
    {
        const int ElfMachineOffset = 18;
        var (platform, machine) =
            RuntimeInformation.ProcessArchitecture == Architecture.Arm64 ? ("linux-x64", ElfX64) : ("linux-arm64", 183);
        using var bundles = new Bundles(null, _ => { });

        var payload = await bundles.PayloadAsync(platform, runtimes: "", Token);

        Assert.All(
            ["tool/TokenSigningBench", "tool/libcoreclr.so", "tool/libsodium.so"],
            name => Assert.Equal(machine, File.ReadAllBytes(payload.Files[name])[ElfMachineOffset])
        );
        Assert.Equal(
            File.ReadAllBytes(typeof(Cli).Assembly.Location),
            File.ReadAllBytes(payload.Files["tool/TokenSigningBench.dll"])
        );
    }

    // Packing the tool takes seconds, so a run that never starts it gets only the header of a file for linux-x64.
    private string[] Line(string more) =>
        [.. PackingLine(more), "--bundle", _temp.Write("tsb", [0x7F, .. "ELF"u8, .. new byte[14], ElfX64])];

    private string[] PackingLine(string more) =>
        [
            .. $"bench bcrypt --cost 4 --quick --ec2 c5.large --ssh-from 203.0.113.7/32 {more}".Split(' '),
            .. new[] { "--ssh-config", _instance.SshConfig, "--out", _temp["out"] },
        ];

    private async Task<Process> StartUntilLaunchedAsync()
    {
        var launched = new TaskCompletionSource(TaskCreationOptions.RunContinuationsAsynchronously);
        aws.Intercept = call =>
        {
            if (call.Action == "DescribeInstances")
                launched.TrySetResult();
            return null;
        };
        var tsb = Peer.Start(WorkerCommand.Self()[0], [.. WorkerCommand.Self().Skip(1), .. Line("--yes")]);
        await Task.WhenAny(launched.Task, tsb.WaitForExitAsync(Token));
        return tsb;
    }

    /// <summary>Makes what a killed run leaves, and returns the ids.</summary>
    private async Task<string[]> LeaveRunAsync(string run, string? owner)
    {
        using var ec2 = aws.Client();
        List<Tag> tags = [new(Inventory.RunTag, run)];
        if (owner is not null)
            tags.Add(new(Inventory.OwnerTag, owner));
        List<TagSpecification> Tagged(ResourceType type) => [new() { ResourceType = type, Tags = tags }];

        var launched = await ec2.RunInstancesAsync(
            new("ami-12345678", 1, 1) { TagSpecifications = Tagged(ResourceType.Instance) },
            Token
        );
        await ec2.CreateKeyPairAsync(new(run) { TagSpecifications = Tagged(ResourceType.KeyPair) }, Token);
        var group = await ec2.CreateSecurityGroupAsync(
            new(run, run) { TagSpecifications = Tagged(ResourceType.SecurityGroup) },
            Token
        );
        return [launched.Reservation.Instances[0].InstanceId, run, group.GroupId];
    }

    private async Task AssertNothingLeftAsync() => Assert.Empty(await FindAllAsync());

    private async Task<List<string>> FindAllAsync()
    {
        using var ec2 = aws.Client();
        var instances = ((await ec2.DescribeInstancesAsync(Token)).Reservations ?? []).SelectMany(reservation =>
            reservation.Instances
        );
        return
        [
            .. instances
                .Where(instance => instance.State.Name != InstanceStateName.Terminated)
                .Select(instance => instance.InstanceId),
            .. ((await ec2.DescribeKeyPairsAsync(Token)).KeyPairs ?? []).Select(key => key.KeyName),
            .. (await ec2.DescribeSecurityGroupsAsync(Token))
                .SecurityGroups.Where(group => group.GroupName != "default")
                .Select(group => group.GroupId),
        ];
    }
}
