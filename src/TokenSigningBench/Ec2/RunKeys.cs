using System.ComponentModel;
using CliWrap;
using CliWrap.Buffered;
using TokenSigningBench.Audit.Inputs;
using TokenSigningBench.Common.Files;

namespace TokenSigningBench.Ec2;

/// <summary>
/// The two ssh keys of one run: ours, and the instances'. As we make the host key and send it through AWS, we know it
/// before the first connection.
/// </summary>
internal sealed class RunKeys : IDisposable
{
    public const string User = "ec2-user";

    private const string Alias = "tsb-instance";

    // Only we can enter it.
    private readonly DirectoryInfo _folder = Directory.CreateTempSubdirectory("tsb-keys-");

    public string ClientPublic => File.ReadAllText(In("client.pub")).Trim();
    public string HostPublic => File.ReadAllText(In("host.pub")).Trim();
    public string HostPrivate => File.ReadAllText(In("host")).ReplaceLineEndings("\n");

    /// <param name="usersConfig">The user's own ssh configuration, if one was named.</param>
    public async Task CreateAsync(string? usersConfig, CancellationToken cancellation)
    {
        // A copy, as ssh checks the mode of a file that it includes, and reads the path as a pattern.
        var theirs = usersConfig is null or "none"
            ? []
            : SmallFile.ReadBytes(usersConfig, Limits.ItemBytes, "--ssh-config");
        AtomicFile.Write(In("users_config"), theirs, ownerOnly: true);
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

    /// <summary>
    /// Writes an ssh configuration for one instance, and returns its path. ssh takes the first value of a setting, so
    /// the user's own can route us but cannot weaken the checks.
    /// </summary>
    public string Configure(string address)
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
              Compression yes
            Host *
              Include {Quoted(In("users_config"))}

            """
        );
        return path;
    }

    public void Dispose() => _folder.Delete(recursive: true);

    private static string Quoted(string path) => $"\"{path.Replace('\\', '/')}\"";

    private string In(string name) => Path.Combine(_folder.FullName, name);
}
