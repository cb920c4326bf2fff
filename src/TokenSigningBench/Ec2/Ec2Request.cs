using System.Net;

namespace TokenSigningBench.Ec2;

/// <summary>What the user asked to rent. It names no type of the AWS SDK, so that other commands never load that.</summary>
/// <param name="Wait">For an instance's ssh to answer.</param>
/// <param name="Lifetime">After it an instance shuts itself down, whatever has become of us.</param>
internal sealed record Ec2Request(IReadOnlyList<string> Types, TimeSpan Wait, TimeSpan Lifetime)
{
    public string? Subnet { get; init; }
    public string? Image { get; init; }

    /// <summary>Who may reach the group that we make. Null if the user gave <see cref="SecurityGroup"/>.</summary>
    public IPNetwork? SshFrom { get; init; }
    public string? SecurityGroup { get; init; }
}
