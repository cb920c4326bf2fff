using TokenSigningBench.Output;

namespace TokenSigningBench.Ec2;

/// <summary>Whose run a resource belongs to.</summary>
internal sealed record Owner(string Name)
{
    /// <summary>
    /// The user and the machine. The AWS identity would not do: colleagues share a role, and the name of its session is
    /// the same for all of them or new for each process.
    /// </summary>
    public static Owner Caller => new($"{Environment.UserName}@{Environment.MachineName}");

    /// <summary>Of what has a run's tag and no owner's.</summary>
    public static Owner Unknown { get; } = new("unknown");

    /// <summary>It names the owner, so that it also works when pasted from a log on another machine.</summary>
    public string CleanupCommand(string region) =>
        $"tsb bench --ec2-cleanup --region {region} --ec2-owner {ShellWord.Quote(Name)}";
}
