using System.ComponentModel;
using CliWrap;
using CliWrap.Buffered;
using TokenSigningBench.Core;

namespace TokenSigningBench.Ec2;

/// <summary>
/// The two ssh keys of one run: ours, and the instances'. As we make the host key and send it through AWS, we know it
/// before the first connection.
/// </summary>
/// <param name="folder">A temporary folder that only we can read.</param>
internal sealed class RunKeys(string folder)
{
    public const string User = "ec2-user";

    private const string Alias = "tsb-instance";

    public string ClientPublic => File.ReadAllText(In("client.pub")).Trim();
    public string HostPublic => File.ReadAllText(In("host.pub")).Trim();
    public string HostPrivate => File.ReadAllText(In("host")).ReplaceLineEndings("\n");

    public async Task CreateAsync(CancellationToken cancellation)
    {
        foreach (var name in new[] { "client", "host" })
        {
            try
            {
                var made = await new Command("ssh-keygen")
                    .WithArguments(["-q", "-t", "ed25519", "-N", "", "-C", "tsb", "-f", In(name)])
                    .WithValidation(CommandResultValidation.None)
                    .ExecuteBufferedAsync(cancellation);
                if (!made.IsSuccess)
                    throw new MeasurementException($"ssh-keygen failed: {made.StandardError.Trim()}");
            }
            catch (Win32Exception error)
            {
                throw new MeasurementException("ssh-keygen is not on the path. Install the OpenSSH client.", error);
            }
        }

        await File.WriteAllTextAsync(In("known_hosts"), $"{Alias} {HostPublic}\n", cancellation);
    }

    /// <summary>Writes an ssh configuration for one instance, and returns its path.</summary>
    /// <param name="users">The user's own configuration. ssh takes the first value, so that can route us but cannot weaken the checks.</param>
    public string Configure(string address, string? users)
    {
        // ssh expands % in these two paths, and not in an Include.
        string Literal(string name) => Quoted(In(name).Replace("%", "%%", StringComparison.Ordinal));
        var path = In($"config-{Guid.NewGuid():N}");
        File.WriteAllText(
            path,
            $"""
            Host {address}
              HostKeyAlias {Alias}
              UserKnownHostsFile {Literal("known_hosts")}
              StrictHostKeyChecking yes
              IdentityFile {Literal("client")}
              IdentitiesOnly yes
              BatchMode yes
              ControlPath none
              ForwardAgent no
            Host *
              {(users is null ? "" : $"Include {Quoted(Path.GetFullPath(users))}")}
            Host {address}
              User {User}

            """
        );
        return path;
    }

    private static string Quoted(string path) => $"\"{path.Replace('\\', '/')}\"";

    private string In(string name) => Path.Combine(folder, name);
}
