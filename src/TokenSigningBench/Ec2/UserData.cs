using System.Text;
using TokenSigningBench.Common.Text;

namespace TokenSigningBench.Ec2;

/// <summary>What cloud-init does at an instance's first boot.</summary>
internal static class UserData
{
    /// <summary>In base64, as RunInstances takes it. The JSON under the first line is YAML too.</summary>
    public static string For(RunKeys keys, TimeSpan lifetime)
    {
        var minutes = (int)Math.Ceiling(lifetime.TotalMinutes);
        var config = new Dictionary<string, object>
        {
            // Other images call their default user something else.
            ["user"] = new { name = RunKeys.User },
            ["ssh_keys"] = new Dictionary<string, string>
            {
                ["ed25519_private"] = keys.HostPrivate,
                ["ed25519_public"] = keys.HostPublic,
            },

            // An update at boot would share the cores with the benchmark.
            ["repo_upgrade"] = "none",

            // bootcmd runs in the stage that reads the user data, and at every boot ("Boot stages", cloud-init's
            // manual).
            ["bootcmd"] = new[] { EarlyTimer(minutes) },

            // For an image whose systemd-run is missing or too old. runcmd runs only if boot gets to cloud-init's last
            // stage.
            ["runcmd"] = new[] { $"shutdown -h +{minutes}" },
        };
        return Convert.ToBase64String(Encoding.UTF8.GetBytes($"#cloud-config\n{Json.Write(config)}"));
    }

    // Not shutdown +N: that needs logind, which may not be up yet, and without it can shut down at once
    // (systemd/systemd#17575). A unit of its own outlives a cloud-init that fails. With no dependencies it waits for no
    // stage of boot, and --force waits for no service to stop.
    private static string EarlyTimer(int minutes) =>
        $"systemd-run --no-block --property=DefaultDependencies=no /bin/sh -c 'sleep {minutes}m; "
        + "systemctl poweroff --force'";
}
