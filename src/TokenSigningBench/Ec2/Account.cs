using Amazon;
using Amazon.EC2;
using Amazon.Runtime;
using Amazon.SimpleSystemsManagement;

namespace TokenSigningBench.Ec2;

/// <summary>One region of an AWS account, by the SDK's usual credentials, and what its errors mean.</summary>
internal sealed class Account : IDisposable
{
    // The SDK backs off and retries when it is throttled. Twenty launches at once are past RunInstances's burst of
    // five.
    private const int Retries = 8;

    private static readonly TimeSpan Pause = TimeSpan.FromSeconds(2);

    // "Eventual consistency in the Amazon EC2 API": what was just made may not be found at first.
    private static readonly TimeSpan Propagation = TimeSpan.FromMinutes(1);

    /// <param name="region">Null for the profile's or the environment's.</param>
    public Account(string? region)
    {
        try
        {
            var endpoint = region is null
                ? FallbackRegionFactory.GetRegionEndpoint()
                : RegionEndpoint.GetBySystemName(region);
            Region =
                endpoint?.SystemName
                ?? throw new InputException("No AWS region is set. Give --region, such as eu-west-1.");
            Ec2 = new(Configure(new AmazonEC2Config(), endpoint));
            Parameters = new(Configure(new AmazonSimpleSystemsManagementConfig(), endpoint));
        }
        catch (AmazonClientException error)
        {
            throw NoCredentials(error);
        }
    }

    public string Region { get; }
    public AmazonEC2Client Ec2 { get; }
    public AmazonSimpleSystemsManagementClient Parameters { get; }

    public static Task PauseAsync(CancellationToken cancellation) => Task.Delay(Pause, cancellation);

    /// <summary>Makes a call, and turns its failure into one that names the action.</summary>
    /// <param name="action">As an IAM policy spells it.</param>
    /// <param name="notYet">
    /// The error that means only that something which we just made is not known everywhere yet.
    /// </param>
    public static async Task<T> CallAsync<T>(string action, Func<Task<T>> call, params string[] notYet)
    {
        var deadline = DateTime.UtcNow + Propagation;
        while (true)
        {
            try
            {
                return await call();
            }
            catch (AmazonServiceException error) when (notYet.Contains(error.ErrorCode) && DateTime.UtcNow < deadline)
            {
                await PauseAsync(CancellationToken.None);
            }
            catch (AmazonServiceException error)
            {
                throw new MeasurementException(Explain(action, error), error);
            }
            catch (AmazonClientException error)
            {
                throw NoCredentials(error);
            }
            catch (Exception error) when (error is HttpRequestException or TimeoutException or IOException)
            {
                throw new MeasurementException($"{action} got no answer from AWS: {error.Message}", error);
            }
        }
    }

    /// <summary>What <see cref="CallAsync"/> throws. Credentials can expire in the middle of a run.</summary>
    public static bool IsFailure(Exception error) => error is MeasurementException or InputException;

    /// <summary>AWS's code for a failure of <see cref="CallAsync"/>.</summary>
    public static string? CodeOf(Exception error) => (error.InnerException as AmazonServiceException)?.ErrorCode;

    public void Dispose()
    {
        Ec2.Dispose();
        Parameters.Dispose();
    }

    private static string Explain(string action, AmazonServiceException error) =>
        error.ErrorCode switch
        {
            // The message names the permission where it is another than the action's own, as with ec2:CreateTags.
            "UnauthorizedOperation" or "AccessDenied" or "AccessDeniedException" =>
                $"Your AWS identity lacks a permission for {action}. docs/ec2.md has the policy. "
                    + $"{error.Message.Split("Encoded authorization")[0]}",
            "VPCIdNotSpecified" => "This region has no default VPC. Give --subnet.",
            _ => $"{action} failed with {error.ErrorCode}: {error.Message}",
        };

    private static InputException NoCredentials(AmazonClientException error) =>
        new(
            $"AWS cannot be used: {error.Message.Split(['\n', '\r'])[0].Split(". ")[0].TrimEnd('.')}. "
                + "Set AWS_PROFILE, or run aws sso login.",
            error
        );

    private static T Configure<T>(T config, RegionEndpoint region)
        where T : ClientConfig
    {
        config.RegionEndpoint = region;

        // With AWS_ENDPOINT_URL, the SDK would otherwise guess the region from that.
        config.AuthenticationRegion = region.SystemName;
        config.MaxErrorRetry = Retries;
        config.Timeout = TimeSpan.FromSeconds(30);
        return config;
    }
}
