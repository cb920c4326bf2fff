using System.Diagnostics;

namespace TokenSigningBench.Tests.Crypto.Signing;

/// <summary>A real PKCS #11 token, which signs in another process: SoftHSM behind p11-kit's server.</summary>
public sealed class SoftHsm : IDisposable
{
    public const string Pin = "made-up-pin-4711";

    private readonly TempFolder _folder = new();
    private readonly Lazy<Process> _server;

    public SoftHsm()
    {
        _server = new(Start);
        Variables = new()
        {
            ["SOFTHSM2_CONF"] = _folder["softhsm2.conf"],
            ["P11_KIT_SERVER_ADDRESS"] = $"unix:path={_folder["socket"]}",
            ["PIN"] = Pin,
            ["WRONG_PIN"] = "not-the-pin",
        };
    }

    public static string OwnModule => Library("softhsm/libsofthsm2.so");

    public static string RemoteModule => Library("pkcs11/p11-kit-client.so");

    public Dictionary<string, string?> Variables { get; }

    public static string Uri(string key, string? module = null) =>
        $"pkcs11:token=tokens;object={key}?module-path={module ?? RemoteModule}";

    /// <summary>In a process of its own, as a module reads its variables from the system and stays loaded.</summary>
    public Tsb Run(params string[] arguments)
    {
        _ = _server.Value;
        return Tsb.RunApart(Variables, arguments);
    }

    public string Tool(params string[] arguments) =>
        Peer.Run(
            "env",
            [$"SOFTHSM2_CONF={_folder["softhsm2.conf"]}", Peer.Find("pkcs11-tool"), "--module", OwnModule, .. arguments]
        );

    public void Dispose()
    {
        if (_server.IsValueCreated)
        {
            _server.Value.Kill(entireProcessTree: true);
            _server.Value.Dispose();
        }

        _folder.Dispose();
    }

    private static string Library(string name)
    {
        var folders = Directory.Exists("/usr/lib") ? Directory.GetDirectories("/usr/lib", "*-linux-gnu") : [];
        var path = folders.Select(folder => Path.Combine(folder, name)).FirstOrDefault(File.Exists);
        Assert.SkipWhen(path is null, $"{name} is missing: install softhsm2, p11-kit and opensc.");
        return path;
    }

    private Process Start()
    {
        _folder.Write("softhsm2.conf", $"directories.tokendir = {Directory.CreateDirectory(_folder["tokens"])}");
        Tool("--init-token", "--label", "tokens", "--so-pin", Pin, "--init-pin", "--pin", Pin);
        foreach (var (name, type, id) in new[] { ("rsa-2048", "rsa:2048", "01"), ("p-256", "EC:prime256v1", "03") })
        {
            Tool(
                "--token-label",
                "tokens",
                "--pin",
                Pin,
                "--keypairgen",
                "--key-type",
                type,
                "--label",
                name,
                "--id",
                id
            );
        }

        string[] command =
        [
            Peer.Find("p11-kit"),
            "server",
            "-f",
            "-n",
            _folder["socket"],
            "--provider",
            OwnModule,
            "pkcs11:token=tokens",
        ];
        var server = Peer.Start("env", [$"SOFTHSM2_CONF={_folder["softhsm2.conf"]}", .. command]);
        Assert.True(SpinWait.SpinUntil(() => File.Exists(_folder["socket"]), TimeSpan.FromSeconds(30)));
        return server;
    }
}
