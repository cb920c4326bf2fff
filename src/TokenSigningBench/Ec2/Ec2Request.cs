using System.Net;

namespace TokenSigningBench.Ec2;

/// <summary>
/// What the user asked to rent. It names no type of the AWS SDK, so that other commands never load that.
/// </summary>
/// <param name="Wait">For an instance's ssh to answer.</param>
internal sealed record Ec2Request(IReadOnlyList<string> Types, TimeSpan Wait, int Cases, Owner Owner)
{
    // For making keys; for an upload, as they all share one line; and three times what a case takes with --thorough.
    private const int SetUpMinutes = 30;
    private const int MinutesForEachType = 3;
    private const int MinutesForEachCase = 1;

    /// <summary>After it an instance shuts itself down, whatever has become of us.</summary>
    public TimeSpan Lifetime =>
        Wait + TimeSpan.FromMinutes(SetUpMinutes + (Types.Count * MinutesForEachType) + (Cases * MinutesForEachCase));

    public string? Subnet { get; init; }
    public string? Image { get; init; }

    /// <summary>Who may reach the group that we make. Null if the user gave <see cref="SecurityGroup"/>.</summary>
    public IPNetwork? SshFrom { get; init; }
    public string? SecurityGroup { get; init; }
}
