using System.Diagnostics;
using System.Text;
using YamlDotNet.Serialization;

namespace TokenSigningBench.Tests.Commands.Ec2;

/// <summary>Stands in for every instance: an sshd on loopback, set up from the calls as cloud-init would be.</summary>
internal sealed class LoopbackInstance : IDisposable
{
    private readonly TempFolder _temp = new();
    private readonly int _port = Peer.FreePort();
    private readonly Lock _gate = new();
    private Process? _sshd;

    // moto's addresses belong to strangers, so every one of them is sent to loopback.
    public LoopbackInstance() =>
        SshConfig = _temp.Write(
            "ssh_config",
            $"Host *\nHostName 127.0.0.1\nPort {_port}\nUser {Environment.UserName}\nStrictHostKeyChecking no\n"
        );

    public string SshConfig { get; }

    public static Dictionary<string, object> CloudConfig(AwsCall launch) =>
        new Deserializer().Deserialize<Dictionary<string, object>>(Decode(launch.Fields["UserData"]));

    /// <param name="isImpostor">It has a host key of its own.</param>
    public void Follow(AwsCall call, bool isImpostor = false)
    {
        lock (_gate)
        {
            if (call.Action == "ImportKeyPair")
                _temp.Write("authorized_keys", Decode(call.Fields["PublicKeyMaterial"]));
            if (call.Action != "RunInstances" || _sshd is not null)
                return;

            // Writing over a new key keeps that file's mode, which sshd checks.
            Peer.Run("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-f", _temp["host"]]);
            File.Delete(_temp["host.pub"]);
            if (!isImpostor)
            {
                File.WriteAllText(
                    _temp["host"],
                    (string)((Dictionary<object, object>)CloudConfig(call)["ssh_keys"])["ed25519_private"]
                );
            }
            if (Environment.IsPrivilegedProcess)
                Directory.CreateDirectory("/run/sshd");

            // So that the wait for cloud-init asks nothing of this machine's own sudo.
            File.CreateSymbolicLink(_temp["sudo"], Peer.Find("true"));
            var settings = $"""
                ListenAddress 127.0.0.1:{_port}
                HostKey {_temp["host"]}
                AuthorizedKeysFile {_temp["authorized_keys"]}
                StrictModes no
                PidFile none
                PasswordAuthentication no
                UsePAM {(Environment.IsPrivilegedProcess ? "yes" : "no")}
                SetEnv PATH={_temp.Root}:/usr/bin:/bin TMPDIR={_temp.Root}
                """;
            _sshd = Peer.Start("sshd", ["-D", "-e", "-f", _temp.Write("sshd_config", settings)]);
            Assert.Contains("listening", _sshd.StandardError.ReadLine());
        }
    }

    public void Dispose()
    {
        _sshd?.Kill();
        _sshd?.Dispose();
        _temp.Dispose();
    }

    private static string Decode(string base64) => Encoding.UTF8.GetString(Convert.FromBase64String(base64));
}
