using System.Net;
using System.Text;
using Amazon.EC2;
using Amazon.EC2.Model;
using static TokenSigningBench.Ec2.Account;

namespace TokenSigningBench.Ec2;

/// <summary>
/// Makes one run's key pair, security group and instances. Each is tagged as it is made, and no call that makes one can
/// be cancelled, so that the <see cref="Sweeper"/> knows of all that exists.
/// </summary>
internal sealed class Fleet(Account account, Ec2Request request, RunKeys keys, Sweeper sweeper, string run)
{
    private const int SshPort = 22;

    private string? _group = request.SecurityGroup;

    /// <param name="vpc">Null for the default VPC.</param>
    public async Task PrepareAsync(string? vpc)
    {
        var key = new ImportKeyPairRequest(run, Convert.ToBase64String(Encoding.ASCII.GetBytes(keys.ClientPublic)))
        {
            TagSpecifications = [Tags(ResourceType.KeyPair)],
        };
        sweeper.Expect(
            Resource.KeyPair((await MakeAsync("ec2:ImportKeyPair", () => account.Ec2.ImportKeyPairAsync(key))).KeyName)
        );
        if (request.SshFrom is not { } network)
            return;

        var group = new CreateSecurityGroupRequest(run, "ssh for one benchmark")
        {
            VpcId = vpc,
            TagSpecifications = [Tags(ResourceType.SecurityGroup)],
        };
        _group = (
            await MakeAsync("ec2:CreateSecurityGroup", () => account.Ec2.CreateSecurityGroupAsync(group))
        ).GroupId;
        sweeper.Expect(Resource.Group(_group));

        var ingress = new AuthorizeSecurityGroupIngressRequest { GroupId = _group, IpPermissions = [SshFrom(network)] };
        await CallAsync(
            "ec2:AuthorizeSecurityGroupIngress",
            () => account.Ec2.AuthorizeSecurityGroupIngressAsync(ingress),
            "InvalidGroup.NotFound"
        );
    }

    /// <returns>The instance's id.</returns>
    public async Task<string> LaunchAsync(Offer offer)
    {
        var launch = new RunInstancesRequest(offer.Image, minCount: 1, maxCount: 1)
        {
            // A retry with the same token starts no second instance.
            ClientToken = Guid.NewGuid().ToString("N"),
            InstanceType = offer.Type,
            KeyName = run,
            SubnetId = request.Subnet,
            SecurityGroupIds = [_group],
            UserData = UserData.For(keys, request.Lifetime),
            InstanceInitiatedShutdownBehavior = ShutdownBehavior.Terminate,
            MetadataOptions = new() { HttpTokens = HttpTokensState.Required },
            BlockDeviceMappings = offer.Disks is [] ? null : [.. offer.Disks.Select(DeletedWithIt)],
            TagSpecifications = [Tags(ResourceType.Instance), Tags(ResourceType.Volume)],
        };
        string[] notYet = request.SecurityGroup is null
            ? ["InvalidKeyPair.NotFound", "InvalidGroup.NotFound"]
            : ["InvalidKeyPair.NotFound"];
        var id = (await MakeAsync("ec2:RunInstances", () => account.Ec2.RunInstancesAsync(launch), notYet))
            .Reservation
            .Instances[0]
            .InstanceId;
        sweeper.Expect(Resource.Instance(id));
        return id;
    }

    /// <summary>Waits until it runs. In a private subnet, that gives its private address.</summary>
    public async Task<string> AddressAsync(string id, CancellationToken cancellation)
    {
        while (true)
        {
            var found = await CallAsync(
                "ec2:DescribeInstances",
                () => account.Ec2.DescribeInstancesAsync(new() { InstanceIds = [id] }, cancellation),
                "InvalidInstanceID.NotFound"
            );
            var instance = found.Reservations?.FirstOrDefault()?.Instances?.FirstOrDefault();
            if (instance is not null && instance.State.Name != InstanceStateName.Pending)
            {
                return
                    instance.State.Name == InstanceStateName.Running
                    && (instance.PublicIpAddress ?? instance.PrivateIpAddress) is { } address
                    ? address
                    : throw new MeasurementException(
                        $"{id} is {instance.State.Name}, and cannot be reached. {instance.StateReason?.Message}"
                    );
            }

            await PauseAsync(cancellation);
        }
    }

    private static BlockDeviceMapping DeletedWithIt(string device) =>
        new()
        {
            DeviceName = device,
            Ebs = new() { DeleteOnTermination = true },
        };

    private static IpPermission SshFrom(IPNetwork network) =>
        new()
        {
            IpProtocol = "tcp",
            FromPort = SshPort,
            ToPort = SshPort,
            Ipv4Ranges = [new() { CidrIp = network.ToString() }],
        };

    private async Task<T> MakeAsync<T>(string action, Func<Task<T>> call, params string[] notYet)
    {
        try
        {
            return await CallAsync(action, call, notYet);
        }
        catch (MeasurementException error)
            when (CodeOf(error) is null or "InternalError" or "InvalidGroup.Duplicate" or "InvalidKeyPair.Duplicate")
        {
            // The answer was lost, so it may exist all the same.
            sweeper.ExpectUnknown();
            throw;
        }
    }

    private TagSpecification Tags(ResourceType type) =>
        new()
        {
            ResourceType = type,
            Tags = [new(Inventory.RunTag, run), new(Inventory.OwnerTag, request.Owner.Name), new("Name", run)],
        };
}
