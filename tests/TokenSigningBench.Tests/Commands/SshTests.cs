using TokenSigningBench.Remote;

namespace TokenSigningBench.Tests.Commands;

public sealed class SshTests
{
    [Fact]
    [Trait("Category", "Long")]
    public async Task Hosts_with_and_without_dotnet_are_benchmarked_cleaned_and_compared_though_another_fails()
    {
        Assert.SkipUnless(OperatingSystem.IsLinux(), "This sets up sshd for Linux.");
        Peer.Find("sshd");
        using var temp = new TempFolder();
        var (full, bare, closed) = (Peer.FreePort(), Peer.FreePort(), Peer.FreePort());
        foreach (var key in new[] { "host", "user" })
            Peer.Run("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-f", temp[key]]);

        // One host's path has the tools of a minimal system, and no dotnet.
        var (tools, hostTemp) = (
            Directory.CreateDirectory(temp["tools"]).FullName,
            Directory.CreateDirectory(temp["host's temp"]).FullName
        );
        foreach (var tool in "sh uname ls mkdir tar cat rm".Split(' '))
            File.CreateSymbolicLink(Path.Combine(tools, tool), Peer.Find(tool));
        string Host(int port, string path) => $"Match LocalPort {port}\nSetEnv PATH={path} \"TMPDIR={hostTemp}\"\n";
        var daemon = temp.Write(
            "sshd_config",
            $"ListenAddress 127.0.0.1:{full}\nListenAddress 127.0.0.1:{bare}\nHostKey {temp["host"]}\nAuthorizedKeysFile {temp["user.pub"]}\nStrictModes no\n"
                + $"PidFile none\nPasswordAuthentication no\nUsePAM {(Environment.IsPrivilegedProcess ? "yes" : "no")}\n{Host(full, $"{tools}:{Path.GetDirectoryName(Peer.Find("dotnet"))}")}{Host(bare, tools)}"
        );
        var config = temp.Write(
            "ssh_config",
            $"Host full\nPort {full}\nHost bare\nPort {bare}\nHost closed\nPort {closed}\nHost "
                + $"*\nHostName 127.0.0.1\nIdentityFile {temp["user"]}\nBatchMode yes\n"
                + $"HostKeyAlias test\nStrictHostKeyChecking yes\nUserKnownHostsFile {temp.Write("known_hosts", $"test {File.ReadAllText(temp["host.pub"])}")}\n"
        );
        if (Environment.IsPrivilegedProcess)
            Directory.CreateDirectory("/run/sshd");

        using var sshd = Peer.Start("sshd", ["-D", "-e", "-f", daemon]);
        try
        {
            Assert.Contains("listening", await sshd.StandardError.ReadLineAsync(TestContext.Current.CancellationToken));
            var run = await Tsb.Run(
                "bench",
                "--ssh",
                "full",
                "--ssh",
                "closed",
                "--ssh",
                "bare",
                "--ssh-config",
                config,
                "--quick",
                "--filter",
                "yours",
                "--label",
                "it's $(x)",
                "--cert",
                temp.Write("key.pem", Samples.PrivatePem(3072)),
                "--out",
                temp["out"]
            );

            run.AssertRefused("error: closed: ssh failed", exit: 3);
            Assert.Contains("it's $(x) bare against it's $(x) full", run.Out);
            Assert.Contains("signing/RS256/rsa-3072/yours", run.Out);
            Assert.Contains("stands in", run.Error);
            Assert.Equal(2, Directory.GetFiles(temp["out"], "run.json", SearchOption.AllDirectories).Length);
            Assert.Empty(Directory.GetDirectories(hostTemp, "tsb-*"));
        }
        finally
        {
            sshd.Kill();
        }
    }

    [Fact]
    public async Task A_config_in_a_pipe_is_refused()
    {
        Assert.SkipWhen(OperatingSystem.IsWindows(), "This needs mkfifo.");
        using var temp = new TempFolder();
        Peer.Run("mkfifo", [temp["config"]]);
        var writing = Task.Run(
            () => File.WriteAllText(temp["config"], "User test\n"),
            TestContext.Current.CancellationToken
        );

        var run = await Tsb.Run("bench", "--ssh", "127.0.0.1", "--ssh-config", temp["config"], "--out", temp["out"]);

        run.AssertRefused("is a pipe");
        await writing;
    }

    [Fact]
    public async Task A_host_of_another_kind_gets_the_publish_command()
    {
        using var bundles = new Bundles(null, _ => { });

        var error = await Assert.ThrowsAsync<InputException>(() =>
            bundles.PayloadAsync("linux-riscv64", "", TestContext.Current.CancellationToken)
        );

        Assert.Contains("dotnet publish src/TokenSigningBench -r linux-riscv64 -o dist", error.Message);
    }
}
