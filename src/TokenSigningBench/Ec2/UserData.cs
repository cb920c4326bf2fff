using System.Text;
using TokenSigningBench.Core.Text;

namespace TokenSigningBench.Ec2;

/// <summary>What cloud-init does at an instance's first boot.</summary>
internal static class UserData
{
    /// <summary>In base64, as RunInstances takes it. The JSON under the first line is YAML too.</summary>
    public static string For(RunKeys keys, TimeSpan lifetime)
    {
        var config = new Dictionary<string, object>
        {
            // Other images call their default user something else.
            ["user"] = new { name = RunKeys.User },
            ["ssh_keys"] = new Dictionary<string, string> { ["ed25519_private"] = keys.HostPrivate, ["ed25519_public"] = keys.HostPublic },

            // An update at boot would share the cores with the benchmark.
            ["repo_upgrade"] = "none",
            ["runcmd"] = new[] { $"shutdown -h +{(int)Math.Ceiling(lifetime.TotalMinutes)}" },
        };
        return Convert.ToBase64String(Encoding.UTF8.GetBytes($"#cloud-config\n{Json.Write(config)}"));
    }
}
