using Amazon.EC2.Model;
using static TokenSigningBench.Ec2.Account;

namespace TokenSigningBench.Ec2;

/// <summary>An instance that can be started.</summary>
/// <param name="Platform">Its runtime identifier, such as <c>linux-arm64</c>.</param>
/// <param name="Disks">The devices of a user's image, which may be set to outlive the instance.</param>
internal sealed record Offer(
    string Type,
    int Cpus,
    string Platform,
    bool IsBurstable,
    string Image,
    IReadOnlyList<string> Disks
);

/// <summary>Finds out what would be started. It only reads.</summary>
internal sealed class Survey(Account account, Ec2Request request, CancellationToken cancellation)
{
    private const string LatestAmazonLinux = "/aws/service/ami-amazon-linux-latest/al2023-ami-kernel-default-";

    private static readonly Dictionary<string, string> Platforms = new()
    {
        ["x86_64"] = "linux-x64",
        ["arm64"] = "linux-arm64",
    };

    /// <summary>Null for the default VPC.</summary>
    public async Task<string?> FindVpcAsync()
    {
        if (request.Subnet is not { } subnet)
            return null;

        var found = await CallAsync(
            "ec2:DescribeSubnets",
            () => account.Ec2.DescribeSubnetsAsync(new() { SubnetIds = [subnet] }, cancellation)
        );
        return found.Subnets?.FirstOrDefault()?.VpcId
            ?? throw new InputException($"--subnet {subnet} is not in {account.Region}.");
    }

    /// <exception cref="InputException">This type cannot be used, though others may.</exception>
    public async Task<Offer> FindAsync(string type)
    {
        var info =
            await DescribeAsync(type)
            ?? throw new InputException($"There is no such instance type in {account.Region}.");
        var architecture =
            info.ProcessorInfo?.SupportedArchitectures?.Find(Platforms.ContainsKey)
            ?? throw new InputException("It runs neither x86_64 nor arm64 Linux.");
        var image = request.Image is { } id
            ? await UsersImageAsync(id, architecture)
            : await AmazonLinuxAsync(architecture);
        var disks = (image.BlockDeviceMappings ?? [])
            .Where(device => device.Ebs is not null)
            .Select(device => device.DeviceName);
        var isBurstable = info.BurstablePerformanceSupported == true;
        return new(
            type,
            info.VCpuInfo?.DefaultVCpus ?? 0,
            Platforms[architecture],
            isBurstable,
            image.ImageId,
            [.. disks]
        );
    }

    // One type a call, as an unknown one fails the whole call.
    private async Task<InstanceTypeInfo?> DescribeAsync(string type)
    {
        try
        {
            var found = await CallAsync(
                "ec2:DescribeInstanceTypes",
                () => account.Ec2.DescribeInstanceTypesAsync(new() { InstanceTypes = [type] }, cancellation)
            );
            return found.InstanceTypes?.FirstOrDefault();
        }
        catch (MeasurementException error)
            when (CodeOf(error)?.StartsWith("InvalidInstanceType", StringComparison.Ordinal) == true)
        {
            return null;
        }
    }

    private async Task<Image> AmazonLinuxAsync(string architecture)
    {
        var found = await CallAsync(
            "ssm:GetParameter",
            () => account.Parameters.GetParameterAsync(new() { Name = LatestAmazonLinux + architecture }, cancellation)
        );
        return new() { ImageId = found.Parameter.Value };
    }

    private async Task<Image> UsersImageAsync(string id, string architecture)
    {
        var found = await CallAsync(
            "ec2:DescribeImages",
            () => account.Ec2.DescribeImagesAsync(new() { ImageIds = [id] }, cancellation)
        );
        var image =
            found.Images?.FirstOrDefault() ?? throw new InputException($"--ami {id} is not in {account.Region}.");
        return image.Architecture == architecture
            ? image
            : throw new InputException($"It is {architecture}, and --ami {id} is {image.Architecture}.");
    }
}
