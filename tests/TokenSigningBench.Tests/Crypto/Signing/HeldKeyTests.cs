using System.Security.Cryptography.X509Certificates;
using TokenSigningBench.Crypto.Signing;
using TokenSigningBench.Crypto.Timing;

namespace TokenSigningBench.Tests.Crypto.Signing;

public sealed class HeldKeyTests(SoftHsm hsm) : IClassFixture<SoftHsm>
{
    [Theory]
    [InlineData("rsa-2048", "RSA-2048")]
    [InlineData("p-256", "P-256")]
    public void A_key_that_signs_in_another_process_is_timed_by_the_wall_clock(string label, string name)
    {
        var run = hsm.Run("diagnose", SoftHsm.Uri(label), "--password-env", "PIN", "--json");

        var key = run.Json["keys"]![0]!;
        Assert.Equal(
            (name, true, "measured"),
            ($"{key["name"]}", (bool)key["signsElsewhere"]!, $"{key["timingSource"]}")
        );
        Assert.Equal([1, 2, 4, 8, 16], key["rates"]!.AsArray().Select(rate => (int)rate!["atOnce"]!));
        Assert.Contains("at most 1,006 signatures", run.Error, StringComparison.Ordinal);
        Assert.DoesNotContain(SoftHsm.Pin, run.Out + run.Error, StringComparison.Ordinal);
    }

    [Fact]
    public void The_benchmark_adds_it_to_the_table_and_changes_nothing_on_the_token()
    {
        using var folder = new TempFolder();
        hsm.Run("--version");
        string Objects() =>
            string.Join(
                '\n',
                hsm.Tool("--token-label", "tokens", "--pin", SoftHsm.Pin, "--list-objects").Split('\n').Order()
            );
        var before = Objects();

        var run = hsm.Run(
            "bench",
            "--cert",
            SoftHsm.Uri("rsa-2048"),
            "--password-env",
            "PIN",
            "--quick",
            "--filter",
            "yours",
            "--out",
            folder["run"]
        );

        Assert.Contains("Your RSA-2048 key signs a token in", run.Text, StringComparison.Ordinal);
        Assert.Contains($"1 case was timed {WorkElsewhere.InWords}", run.Text, StringComparison.Ordinal);
        Assert.Contains("With 1, 2, 4, 8 and 16 at once", run.Text, StringComparison.Ordinal);
        Assert.Equal(before, Objects());
    }

    [Fact]
    public void Sizing_says_when_the_signer_is_the_limit()
    {
        var result = hsm.Run(
            "size",
            SoftHsm.Uri("rsa-2048"),
            "--password-env",
            "PIN",
            "--client-credentials",
            "90000/s",
            "--client-credentials-cpu",
            "1ms",
            "--json"
        ).Json;

        Assert.Contains("The signer, not the cores, limits you", $"{result["obstacle"]}", StringComparison.Ordinal);
        Assert.True((double)result["signerLatencyMs"]! > 0);
    }

    [Fact]
    public void A_wrong_pin_is_tried_once_for_two_keys()
    {
        using var folder = new TempFolder();
        var spy = Path.Combine(Path.GetDirectoryName(SoftHsm.RemoteModule)!, "pkcs11-spy.so");
        hsm.Variables["PKCS11SPY"] = SoftHsm.OwnModule;
        hsm.Variables["PKCS11SPY_OUTPUT"] = folder["calls"];

        var run = hsm.Run(
            "diagnose",
            SoftHsm.Uri("rsa-2048", spy),
            SoftHsm.Uri("p-256", spy),
            "--password-env",
            "WRONG_PIN"
        );

        run.AssertRefused("The PIN is wrong");
        Assert.Single(File.ReadLines(folder["calls"]), line => line.EndsWith(": C_Login", StringComparison.Ordinal));
    }

    [Theory]
    [InlineData("pkcs11:object=k?module-path=/lib/x.so&pin-value=hunter2", "A PIN in the URI is refused")]
    [InlineData("pkcs11:object=k;pin-value=hunter2", "A PIN in the URI is refused")]
    [InlineData("pkcs11:object=k", "names no module")]
    [InlineData("pkcs11:hunter2", "no PKCS #11 URI")]
    [InlineData("pkcs11:object=k?module-path=/nowhere/x.so", "cannot be loaded")]
    [InlineData("cert:/Nowhere/My/00", "Name it as cert:/LocalMachine")]
    public async Task A_bad_name_is_refused_and_its_pin_is_not_repeated(string name, string message)
    {
        var run = await Tsb.RunInvented("diagnose", name);

        run.AssertRefused(message);
        Assert.DoesNotContain("hunter2", run.Error, StringComparison.Ordinal);
    }

    [Fact]
    public void A_certificate_in_the_users_store_is_found_by_its_thumbprint()
    {
        Assert.SkipUnless(OperatingSystem.IsLinux(), "Only on Linux is the user's store a folder that a test can own.");
        using var home = new TempFolder();
        using var rsa = StandInKeys.Create(2048);
        using var certificate = X509CertificateLoader.LoadPkcs12(
            KeyCertificates.ThrowawayPfx(rsa),
            KeyCertificates.ThrowawayPassword
        );
        home.Write(
            $".dotnet/corefx/cryptography/x509stores/my/{certificate.Thumbprint}.pfx",
            certificate.Export(X509ContentType.Pfx)
        );

        var run = Tsb.RunApart(
            new() { ["HOME"] = home.Root },
            "diagnose",
            $@"Cert:\CurrentUser\My\{certificate.Thumbprint}",
            "--json"
        );

        var key = run.Json["keys"]![0]!;
        Assert.Equal(
            ("RSA-2048", true, 5),
            ($"{key["name"]}", (bool)key["hasPrivateKey"]!, key["rates"]!.AsArray().Count)
        );
    }
}
