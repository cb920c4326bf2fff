using System.Security.Cryptography.X509Certificates;
using System.Text.Json.Nodes;
using TokenSigningBench.Common.Text;
using TokenSigningBench.Crypto.Signing;

namespace TokenSigningBench.Tests.Commands;

public sealed class CertsNewCommandTests : IDisposable
{
    private const string Password = "a pässword";

    private readonly TempFolder _temp = new();

    public void Dispose() => _temp.Dispose();

    [Theory]
    [InlineData("--key rsa-2048", "AES-256-CBC", "Digital Signature")]
    [InlineData("--key rsa-2048 --legacy --use enc --hash sha512", "TripleDES", "Key Encipherment")]
    [InlineData("--key ec-p521", "AES-256-CBC", "Digital Signature")]
    public async Task OpenSsl_reads_every_file_with_no_flag(string line, string cipher, string usage)
    {
        var made = await New(line + " --name k");
        var passin = $"file:{_temp["password"]}";

        Assert.Equal(0, made.Exit);
        Assert.DoesNotContain(Password, made.Out + made.Error);
        using var info = Peer.Start(
            "openssl",
            ["pkcs12", "-in", _temp["out/k.pfx"], "-passin", passin, "-info", "-noout"]
        );
        Assert.Contains(cipher, await info.StandardError.ReadToEndAsync(TestContext.Current.CancellationToken));
        Assert.Contains("PRIVATE KEY", Peer.OpenSsl("pkcs12", "-in", _temp["out/k.pfx"], "-passin", passin, "-noenc"));
        Assert.Contains(usage, Peer.OpenSsl("x509", "-in", _temp["out/k.crt"], "-noout", "-text"));
        Assert.Equal(
            Peer.OpenSsl("x509", "-in", _temp["out/k.crt"], "-noout", "-pubkey"),
            Peer.OpenSsl("pkey", "-in", _temp["out/k.key"], "-passin", passin, "-pubout")
        );
    }

    [Theory]
    [InlineData("--key rsa-2048 --legacy")]
    [InlineData("--key ec-p384")]
    public async Task The_pfx_loads_under_default_limits_and_jose_verifies_its_token_with_the_jwks(string line)
    {
        var made = (await New(line + " --json")).Json;
        var algorithm = (string)made["algorithm"]!;
        using var key = SigningKey.From(X509CertificateLoader.LoadPkcs12FromFile(_temp["out/signing.pfx"], Password));
        var token = IdToken.Signer(SigningAlgorithms.Get(algorithm).Credentials(key))();
        var jwk = JsonNode.Parse(File.ReadAllText(_temp["out/signing.jwks.json"]))!["keys"]![0]!;

        Assert.Null(jwk["d"]);
        Assert.Equal(key.SecurityKey.KeyId, (string?)made["kid"]!["openIddict"]);
        Assert.True((DateTimeOffset)made["notBefore"]! < DateTimeOffset.UtcNow.AddMinutes(-5));
        Assert.Equal(
            IdToken.Payload,
            Peer.Node(
                "verify-token.js",
                Json.Write(
                    new
                    {
                        token,
                        algorithm,
                        jwk,
                    }
                )
            )
        );
    }

    [Fact]
    public async Task A_key_is_private_and_is_overwritten_only_by_force()
    {
        await New("--key ec-p256");
        var before = File.ReadAllBytes(_temp["out/signing.key"]);

        (await New("--key ec-p256")).AssertRefused("--force");
        Assert.Equal(before, File.ReadAllBytes(_temp["out/signing.key"]));
        Assert.Equal(0, (await New("--key ec-p256 --force")).Exit);
        Assert.NotEqual(before, File.ReadAllBytes(_temp["out/signing.key"]));
        if (!OperatingSystem.IsWindows())
        {
            Assert.Equal(
                UnixFileMode.UserRead | UnixFileMode.UserWrite,
                File.GetUnixFileMode(_temp["out/signing.key"]) | File.GetUnixFileMode(_temp["out/signing.pfx"])
            );
        }
    }

    [Theory]
    [InlineData("--key rsa-1024", "at least 2048 bits")]
    [InlineData("--key ec-p265", "Did you mean 'ec-p256'?")]
    [InlineData("--key ec-p256 --use enc", "needs an RSA key")]
    [InlineData("--name ../x", "plain file name")]
    [InlineData("--days 0", "from 1 to")]
    [InlineData("--subject CN=a,nonsense", "--subject")]
    public async Task A_bad_order_writes_nothing(string line, string message)
    {
        (await New(line)).AssertRefused(message);

        Assert.False(Directory.Exists(_temp["out"]));
    }

    [Fact]
    public async Task There_is_no_default_password() =>
        (await Tsb.Run("certs", "new", "--out", _temp["out"])).AssertRefused("there is no default");

    private Task<Tsb> New(string line) =>
        Tsb.Run([
            "certs",
            "new",
            "--out",
            _temp["out"],
            "--password-file",
            _temp.Write("password", Password + "\n"),
            .. line.Split(' '),
        ]);
}
